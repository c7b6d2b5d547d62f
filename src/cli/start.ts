import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createDemoEnvironment, findDemoHome } from '../core/demo/paths';
import { createDemo } from '../core/engine/demo';
import { Engine } from '../core/engine/engine';

// `npm start [-- DIR]` prints the heat tree of DIR, or of the demo project, and opens it in VS Code with the extension
// loaded.

void startDevelopmentHost(process.argv[2]);

async function startDevelopmentHost(directory: string | undefined): Promise<void> {
  // npm runs scripts in the package directory, and passes the user's working directory in `INIT_CWD`.
  const root = directory
    ? resolve(process.env.INIT_CWD ?? '', directory)
    : await createDemo(new Engine({ env: process.env }), mkdtempSync(join(tmpdir(), 'dogear-')));
  const demoHome = findDemoHome(root);
  if (demoHome) console.error(`This is a demo on made-up data, in ${root}\nFor a project of yours: npm start -- DIR\n`);

  const env = { ...process.env, ...(demoHome && createDemoEnvironment(demoHome)) };
  const cliPath = join(__dirname, 'cli.js');
  const { status } = spawnSync(process.execPath, [cliPath, 'status', '--project', root], { env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);

  // On Windows `code` is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const args = [`--extensionDevelopmentPath=${resolve(__dirname, '..')}`, root];
  const editorResult = spawnSync('code', shell ? args.map((arg) => `"${arg}"`) : args, { shell, stdio: 'ignore' });
  if (editorResult.status !== 0)
    console.error('\nTo see this in the editor too, put `code` on PATH, or press F5 in VS Code.');
}
