import { globSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as esbuild from 'esbuild';
import { buildHashPlugin } from './build-hash.mjs';

const watch = process.argv.includes('--watch');
const debug = watch || process.argv.includes('--debug');

/** Expands the eager `import.meta.glob` of the client registry into static imports, as Vite does for the tests. */
const expandImportGlob = {
  name: 'expand-import-glob',
  setup(build) {
    build.onLoad({ filter: /clients[\\/]registry\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      const [call, pattern] = /import\.meta\.glob<.*>\('(.+)', \{ eager: true \}\)/.exec(source);
      const files = globSync(pattern, { cwd: dirname(path) }).map((file) => `./${file.replaceAll('\\', '/')}`);
      const imports = files.map((file, index) => `import * as module${index} from '${file}';`).join('');
      const modules = `{${files.map((file, index) => `'${file}': module${index}`).join()}}`;
      return { contents: imports + source.replace(call, modules), loader: 'ts' };
    });
  },
};

const shared = {
  bundle: true,
  minify: !debug,
  sourcemap: debug && 'inline',
  outdir: 'dist',
  metafile: true,
  logLevel: 'warning',
};
// The editor runs the extension, and the CLI that it registers, on its own Node: 22.15 in VS Code 1.101.
const node = { ...shared, platform: 'node', target: 'node22.15', mainFields: ['module', 'main'] };

/** Each `src/webview/<name>/main.tsx` is a page. */
const pages = readdirSync('src', { recursive: true })
  .map((path) => /^webview[\\/](\w+)[\\/]main\.tsx$/.exec(path)?.[1])
  .filter(Boolean);

/** Each file's own import would look the API up and copy it again, which is half of activation. */
const oneVscodeImport = {
  name: 'one-vscode-import',
  setup(build) {
    build.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'shared' ? { path, external: true } : { path, namespace: 'shared' },
    );
    build.onLoad({ filter: /^vscode$/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/**
 * esbuild's interop for a default import inspects every property of `process`. On Windows, Node aborts when it reads
 * `title` in a console that has none, such as the hidden one in which a client starts the MCP server.
 */
const useGlobalProcess = {
  name: 'use-global-process',
  setup(build) {
    build.onResolve({ filter: /^(node:)?process$/ }, ({ kind }) =>
      kind === 'import-statement' ? { path: 'process', namespace: 'global' } : undefined,
    );
    build.onLoad({ filter: /^process$/, namespace: 'global' }, () => ({ contents: 'export default process;' }));
  },
};

/**
 * Replaces the final export clause of `chunk` with an object of values. esbuild's getters take time to define, and slow
 * every call between chunks. No export changes once its chunk has run.
 */
function assignExports(chunk) {
  return chunk.replace(/export ?\{([\w$,\s]*)\};(?=\s*(\/[/*]|$))/, (_, clause) => {
    const properties = clause.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1');
    return `module.exports = { __esModule: true, ${properties} };`;
  });
}

/** esbuild splits only ES modules, but Node loads the same chunks as CommonJS much sooner. */
const writeAsCommonJs = {
  name: 'write-as-commonjs',
  setup(build) {
    const { minify, platform, target, sourcemap } = build.initialOptions;
    const commonJs = {
      format: 'cjs',
      supported: { 'dynamic-import': false },
      banner: '"use strict";',
    };
    build.onEnd(async ({ outputFiles = [] }) => {
      for (const { path, text } of outputFiles) {
        const { code } = await esbuild.transform(assignExports(text), {
          minify,
          platform,
          target,
          sourcemap,
          ...commonJs,
        });
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, code);
      }
    });
  },
};

const builds = [
  {
    // Split into chunks, so that a command loads only the libraries that it needs.
    ...node,
    entryPoints: { 'chunks/run': 'src/cli/run.ts', start: 'src/cli/start.ts', worker: 'src/extension/worker.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    write: false,
    plugins: [expandImportGlob, buildHashPlugin, useGlobalProcess, writeAsCommonJs],
  },
  {
    // The executable only loads the chunks. It takes the names from the command registry, but no command's code.
    ...node,
    entryPoints: { cli: 'src/cli/bin.ts' },
    format: 'cjs',
    external: ['./commands/*'],
    plugins: [buildHashPlugin],
  },
  {
    ...node,
    entryPoints: { extension: 'src/extension/extension.ts' },
    format: 'cjs',
    plugins: [expandImportGlob, buildHashPlugin, oneVscodeImport],
  },
  {
    ...shared,
    entryPoints: Object.fromEntries(pages.map((page) => [`webview/${page}`, `src/webview/${page}/main.tsx`])),
    target: 'es2024',
    loader: { '.ttf': 'file' },
    // A webview may load files only from this directory.
    assetNames: 'webview/[name]',
  },
];

rmSync('dist', { recursive: true, force: true });
if (watch) for (const build of builds) await (await esbuild.context(build)).watch();
else writeFileSync('dist/NOTICES.txt', formatNotices(await Promise.all(builds.map((build) => esbuild.build(build)))));

/** Returns the licence text of each library that was bundled. */
function formatNotices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const directories = new Set(inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...directories].sort().map((directory) => {
    const { name, version, license } = JSON.parse(readFileSync(`${directory}/package.json`, 'utf8'));
    const files = readdirSync(directory).filter((file) => /^(licen[cs]e|copyright|notice)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(`${directory}/${file}`, 'utf8')),
    ].join('\n\n');
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}
