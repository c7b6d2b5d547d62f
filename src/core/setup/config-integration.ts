import { collectFromClients } from '../clients/definitions';
import type { IntegrationStatus } from '../model/client-registration';

/** The argument of `dogear setup` that selects an integration. */
export type IntegrationName = string;

export const INTEGRATION_NAMES: IntegrationName[] = [
  'ignore',
  'config',
  ...collectFromClients(({ registrations }) => registrations?.map(({ name }) => name)),
];

/**
 * The state of a file before setup modified it, which `dogear setup --undo` cannot derive from the modified file. It
 * contains none of the file's content, which may be secret.
 */
export interface OriginalFileState {
  /** The file was missing or contained no JSON value. */
  wasBlank?: true;
  /** The whitespace inside each JSON object or array that was empty, keyed by its path. */
  empties: Record<string, string>;
}

/** A file's new `text` (undefined to delete the file), and the `entry` that is added or removed. */
export interface ConfigEdit {
  text: string | undefined;
  entry: string;
}

/** One entry that setup can add to one file. The methods throw a `UserError` if `text` cannot be parsed. */
export interface ConfigIntegration {
  name: IntegrationName;
  title: string;
  purpose: string;
  /** Throws a `UserError` if the file must not be modified. */
  getFilePath(): string;
  /** Set for a registration (an entry that starts the launcher): the client that it configures. */
  client?: { title: string; directory: string };
  inspect(text: string | undefined): IntegrationStatus;
  /** Adds or updates the entry, and records in `originalState` what `remove` needs. */
  add(text: string | undefined, originalState: OriginalFileState): ConfigEdit;
  remove(text: string, originalState: OriginalFileState): ConfigEdit;
}

/** The part of an integration that depends on the file's format. */
export type ConfigEditor = Pick<ConfigIntegration, 'inspect' | 'add' | 'remove'>;
