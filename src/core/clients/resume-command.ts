import { findClientAdapter } from './registry';
/**
 * Returns `null` for an unknown `client`, or a `session` id that a shell or the client could parse as anything but an
 * id. No client generates such ids.
 */
export function formatResumeCommand(client: string, session: string): string | null {
  const adapter = findClientAdapter(client);
  if (!adapter || !/^\w[\w-]*$/.test(session) || adapter.isResumable?.(session) === false) return null;
  return `${adapter.resumeCommand}${adapter.resumeCommand.endsWith('=') ? '' : ' '}${session}`;
}
