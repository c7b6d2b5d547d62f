import type { ClientDefinition } from '../model/client-definition';
import { formatAlternatives } from '../text/format';
import { claudeDefinition } from './claude/definition';
import { clineDefinition } from './cline/definition';
import { codexDefinition } from './codex/definition';
import { copilotDefinition } from './copilot/definition';
import { cursorDefinition } from './cursor/definition';
import { geminiDefinition } from './gemini/definition';
import { opencodeDefinition } from './opencode/definition';
import { piDefinition } from './pi/definition';
import { qwenDefinition } from './qwen/definition';

/** All supported clients, in display order. */
export const CLIENTS: ClientDefinition[] = [
  claudeDefinition,
  codexDefinition,
  geminiDefinition,
  copilotDefinition,
  cursorDefinition,
  clineDefinition,
  opencodeDefinition,
  qwenDefinition,
  piDefinition,
];

export const findClient = (id: string): ClientDefinition | undefined => CLIENTS.find((client) => client.id === id);

/** Returns `id` itself for an unknown client, such as a tool that calls `dogear ingest`. */
export const getClientDisplayName = (id: string): string => findClient(id)?.displayName ?? id;

/** Returns the distinct values that `select` gives for all clients, in the order of `CLIENTS`. */
export const collectFromClients = <T>(select: (client: ClientDefinition) => T | T[] | undefined): T[] => [
  ...new Set(CLIENTS.flatMap((client) => select(client) ?? [])),
];

/** The clients whose logs and user-level files Dogear reads. */
export const CLIENTS_WITH_DATA = CLIENTS.filter(({ dataDirectory }) => dataDirectory);

/** The instruction files that Dogear recommends and creates. */
export const DEFAULT_ENTRY_POINTS = collectFromClients(({ instructions }) => instructions.defaultEntryPoint);

/** Returns the names of the clients whose logs Dogear reads, as "A, B or C". */
export const formatClientNames = (): string =>
  formatAlternatives(CLIENTS_WITH_DATA.map(({ displayName }) => displayName));

export const formatDefaultEntryPoints = (): string => formatAlternatives(DEFAULT_ENTRY_POINTS);
