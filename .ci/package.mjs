// `npm run package [-- DIRECTORY]`: writes the .vsix and the npm tarball of the build in dist/ to DIRECTORY.
// The repository's URL is DOGEAR_REPOSITORY_URL or, in GitHub Actions, that of the workflow.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { findRepository, rewritePage } from './package-page.mjs';

const outputDirectory = resolve(process.argv[2] ?? '.');
const repository = findRepository(process.env);
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
// The package is already built, and its libraries are bundled.
for (const field of ['scripts', 'devDependencies', 'prettier']) delete manifest[field];
if (repository) manifest.repository = { type: 'git', url: `${repository.url}.git` };

const stagingDirectory = mkdtempSync(join(tmpdir(), 'dogear-package-'));
try {
  for (const path of manifest.files) cpSync(path, join(stagingDirectory, path), { recursive: true });
  writeFileSync(join(stagingDirectory, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  for (const page of ['README.md', 'CHANGELOG.md'])
    writeFileSync(join(stagingDirectory, page), rewritePage(readFileSync(page, 'utf8'), repository));

  mkdirSync(outputDirectory, { recursive: true });
  const baseName = `${manifest.name}-${manifest.version}`;
  await createVSIX({
    cwd: stagingDirectory,
    packagePath: join(outputDirectory, `${baseName}.vsix`),
    // Without a repository, vsce would ask for confirmation.
    allowMissingRepository: !repository,
  });
  execSync('npm pack --loglevel=warn', { cwd: stagingDirectory, stdio: 'inherit' });
  cpSync(join(stagingDirectory, `${baseName}.tgz`), join(outputDirectory, `${baseName}.tgz`));
} finally {
  rmSync(stagingDirectory, { recursive: true, force: true });
}
