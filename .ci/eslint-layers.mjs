import { dirname, join, matchesGlob, relative, resolve } from 'node:path';

const SOURCE_DIRECTORY = resolve(import.meta.dirname, '../src');

/**
 * Every directory of `src`, from the lowest layer to the highest. A file may import only from its own directory and
 * from earlier entries, so directories cannot form a cycle. Directories that match the same `*` entry cannot import
 * each other. An entry that ends in `.ts` gives a file a lower layer than the rest of its directory.
 */
const LAYERS = `
  core/util core/text core/fs core/git core/log-formats core/model
  core/clients/*/definition.ts core/clients/definitions.ts
  core/config core/projects core/storage
  core/shell/runtime core/shell/programs core/shell/bash core/shell/powershell core/shell/verification core/shell
  core/clients/shared core/clients/*/payloads core/clients/*/script core/clients/* core/clients
  core/docs core/usage core/ingestion/trigger-tree core/ingestion core/identity
  core/directives/extraction core/directives/matching core/directives/sources core/directives/evaluation core/directives
  core/findings/analysis core/findings/routing core/findings/fixes core/findings/references core/findings/rules core/findings
  core/insights/* core/insights
  core/search/entries core/search/index core/search/query
  core/memory/formats core/memory/sources core/memory/writing core/memory
  core/conversations core/project-graph core/retrieval core/recall core/vocabulary
  core/statusline core/setup core/doctor core/demo
  core/engine/services core/engine
  presentation
  webview webview/*
  mcp/tools mcp
  cli/shared cli/watch cli/commands cli
  extension/shared extension/rpc extension/services extension/features/* extension/features extension
`
  .trim()
  .split(/\s+/);

const FILE_LAYERS = LAYERS.filter((pattern) => pattern.endsWith('.ts'));

function findLayerIndex(file) {
  const fileLayer = FILE_LAYERS.find((pattern) => matchesGlob(file, pattern));
  return fileLayer ? LAYERS.indexOf(fileLayer) : LAYERS.findIndex((pattern) => matchesGlob(dirname(file), pattern));
}

/** The ESLint rule that enforces the order of `LAYERS`. */
export const layerOrderRule = {
  create(context) {
    const directory = relative(SOURCE_DIRECTORY, dirname(context.filename));
    const layerIndex = findLayerIndex(relative(SOURCE_DIRECTORY, context.filename));
    const checkImport = ({ source }) => {
      if (!source?.value?.startsWith('.')) return;
      const targetFile = `${join(directory, source.value)}.ts`;
      const target = dirname(targetFile);
      if (target === directory || findLayerIndex(targetFile) < layerIndex) return;
      context.report({ node: source, message: `${directory} must not import from ${target}: see LAYERS.` });
    };
    if (layerIndex < 0) return { Program: (node) => context.report({ node, message: `Add ${directory} to LAYERS.` }) };
    return { 'ImportDeclaration, ImportExpression, ExportNamedDeclaration, ExportAllDeclaration': checkImport };
  },
};
