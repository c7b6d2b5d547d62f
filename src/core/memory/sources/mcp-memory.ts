import { isAbsolute, join } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { expandHome } from '../../config/app-paths';
import { listClientConfigFiles } from '../../config/client-paths';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { parseKnowledgeGraph } from '../formats/knowledge-graph';
import { readTextOrEmpty, tryListDirectory } from './walk';

/** Matches the setting in both JSON and TOML syntax. */
const MEMORY_FILE_SETTING_PATTERN = /\bMEMORY_FILE_PATH"?\s*[:=]\s*["']([^"'\n]+)["']/g;
const DEFAULT_MEMORY_FILE_PATH = 'node_modules/@modelcontextprotocol/server-memory/dist/memory.jsonl';

/** Collects the files of MCP memory servers from Dogear's settings, the clients' settings and the npx cache. */
export function collectMcpMemoryFiles(
  sourceContext: SourceContext,
  { files, sourceLocations, watchedPaths }: SourceListing,
): void {
  const { appPaths, settings } = sourceContext;
  const configFiles = CLIENTS_WITH_DATA.flatMap(
    (client) =>
      client.memory?.mcpConfigFiles?.flatMap((file) => listClientConfigFiles(sourceContext, client, file)) ?? [],
  );
  const clientConfiguredFiles = configFiles
    .flatMap((configFile) => [...readTextOrEmpty(configFile).matchAll(MEMORY_FILE_SETTING_PATTERN)])
    .map(([, path = '']) => expandHome(path.replaceAll('\\\\', '\\').replace('${HOME}', '~'), appPaths.home))
    .filter(isAbsolute);
  const configuredFiles = [...new Set([...settings.memoryGraphFiles, ...clientConfiguredFiles])];
  for (const path of configuredFiles) sourceLocations.push({ label: 'MCP memory server', path });
  watchedPaths.push(...configuredFiles);

  // A server without `MEMORY_FILE_PATH` stores its file inside its own package.
  const npxCacheDirectory = join(appPaths.home, '.npm', '_npx');
  const defaultFiles = tryListDirectory(npxCacheDirectory, []).map(({ name }) =>
    join(npxCacheDirectory, name, DEFAULT_MEMORY_FILE_PATH),
  );
  for (const file of [...configuredFiles, ...defaultFiles]) {
    files.push({ file, source: 'mcp-memory', owner: {}, parse: parseKnowledgeGraph });
  }
}
