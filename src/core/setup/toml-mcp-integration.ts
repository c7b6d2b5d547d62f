import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { UserError } from '../util/errors';
import { asObject, type JsonObject } from '../util/json';
import type { ConfigEditor } from './config-integration';
import type { McpServerEntry } from './mcp-server-entry';
import { appendBlock, removeBlock } from './text-blocks';

/**
 * Matches one `mcp_servers.dogear` table or subtable, from its header to its last non-comment line. Codex adds
 * subtables during use.
 */
const MANAGED_TABLE_PATTERN =
  /^[ \t]*\[\s*mcp_servers\s*\.\s*["']?dogear["']?\s*[.\]].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s#[].*)*/m;

/**
 * No TOML library preserves comments, so the file is edited as text and then parsed to verify that nothing else
 * changed.
 */
export function createTomlMcpEditor(file: string, server: McpServerEntry): ConfigEditor {
  const formatTable = (entry: unknown) => stringify({ mcp_servers: { dogear: entry } }).trim();
  const parseConfig = (text = '') => {
    try {
      const { mcp_servers: servers, ...rest } = parse(text, { integersAsBigInt: 'asNeeded' });
      const { dogear: managedEntry, ...otherServers } = asObject(servers);
      return { managedEntry, rest: { ...rest, others: otherServers } as JsonObject };
    } catch (error) {
      // The library's error message is not used, because it quotes the file's content.
      throw new UserError(`${file} is not valid TOML${error instanceof TomlError ? ` on line ${error.line}` : ''}.`, {
        cause: error,
      });
    }
  };
  const verifyEdit = (oldText: string | undefined, newText: string | undefined, expectsManagedEntry: boolean) => {
    try {
      const { managedEntry, rest } = parseConfig(newText);
      if ((managedEntry !== undefined) === expectsManagedEntry && isDeepStrictEqual(rest, parseConfig(oldText).rest))
        return newText;
    } catch {
      // The error is thrown below.
    }
    throw new UserError(`${file} does not define its servers as [mcp_servers.NAME] tables. Edit the file manually.`);
  };
  const removeManagedTables = (text: string | undefined): string | undefined => {
    const match = text === undefined ? null : MANAGED_TABLE_PATTERN.exec(text);
    return match ? removeManagedTables(removeBlock(match.input, match.index, match.index + match[0].length)) : text;
  };

  return {
    inspect: (text) => server.inspect(parseConfig(text).managedEntry),
    add(text) {
      const entry = formatTable(server.getDesiredValue(parseConfig(text).managedEntry));
      return { text: verifyEdit(text, appendBlock(removeManagedTables(text), entry), true), entry };
    },
    remove: (text) => ({
      text: verifyEdit(text, removeManagedTables(text), false),
      entry: formatTable(server.getDesiredValue(parseConfig(text).managedEntry)),
    }),
  };
}
