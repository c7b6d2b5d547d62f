import type { StatusReport } from '../../core/engine/status';
import { formatIsoMinute, shiftToLocalTime } from '../../core/util/time';

/** Formats `timestamp` as "2027-01-02 14:05", in the user's time zone. */
export function formatLocalDateTime(timestamp: number): string {
  return formatIsoMinute(shiftToLocalTime(timestamp));
}

/** Returns the client's title, such as "Codex", or "Claude Code (Explore)" for a subagent. */
export function formatActor(
  actor: { client: string; subagent?: string | null },
  clients: StatusReport['agents'],
): string {
  const title = clients.find((candidate) => candidate.client === actor.client)?.title ?? actor.client;
  return actor.subagent ? `${title} (${actor.subagent})` : title;
}

/** Escapes `$(name)`, which a quick pick renders as an icon, so that file content is displayed literally. */
export const escapeIcons = (text: string): string => text.replaceAll('$(', '\\$(');
