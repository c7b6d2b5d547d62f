import { CLIENTS, collectFromClients } from '../clients/definitions';
import type { ClientFileKind } from '../model/instruction-rules';

/** How one client interprets a file, based on the file's path. */
export interface ClientFileRole {
  client: string;
  kind: ClientFileKind;
  /** The directory that the file applies to; `''` for the whole project. */
  scope: string;
}

const PATH_PATTERNS = CLIENTS.flatMap(({ id, instructions }) =>
  Object.entries(instructions.pathPatterns).map(([kind, { source }]) => ({
    client: id,
    kind: kind as ClientFileKind,
    source,
  })),
);
const ROLE_MATCHERS = PATH_PATTERNS.map(({ client, kind, source }) => ({
  client,
  kind,
  pattern: new RegExp(`^(?:(.*?)/)??(?:${source})$`),
}));
const ANY_ROLE_PATTERN = new RegExp(`(?:^|/)(?:${PATH_PATTERNS.map(({ source }) => source).join('|')})$`);

/** Names of instruction files that are included even if git ignores them. */
export const INSTRUCTION_FILE_NAMES = collectFromClients(({ instructions }) => instructions.fileNames);

/** Top-level directories that clients read, whether or not git ignores them. */
export const CLIENT_CONFIG_DIRECTORIES = collectFromClients(({ instructions }) => instructions.configDirectories);

export const hasClientRole = (path: string): boolean => ANY_ROLE_PATTERN.test(path);

export function getClientRoles(path: string): ClientFileRole[] {
  return ROLE_MATCHERS.flatMap(({ client, kind, pattern }) => {
    const match = pattern.exec(path);
    return match ? [{ client, kind, scope: match[1] ?? '' }] : [];
  });
}
