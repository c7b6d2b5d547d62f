import type { UserSettings } from '../../config/user-settings';
import type { SessionStorage } from './session-storage';

/**
 * Reads the logs of one client, such as Claude Code or Codex. To support another client, export an implementation
 * named `<id>Adapter` from `clients/<id>/adapter.ts`.
 */
export interface ClientAdapter extends SessionStorage {
  id: string;
  /** The product name shown to users. */
  displayName: string;
  /** The command that resumes a session, without the session id argument. It may end in `=`. */
  resumeCommand: string;
  /** Whether that command can open `session`. By default, it can. */
  isResumable?(session: string): boolean;
  /** Increment it when the readers change, so that cached logs are parsed again. */
  parserVersion: number;
  /** Returns the directories that contain the client's logs, at any depth. They need not exist. */
  getLogDirectories(settings: UserSettings): string[];
  /** Explains to the user which of the client's logs cannot be read on this machine, if there are any. */
  describeUnreachableLogs?(settings: UserSettings): string | undefined;
}
