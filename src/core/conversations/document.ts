import { getClientDisplayName } from '../clients/definitions';
import { formatResumeCommand } from '../clients/resume-command';
import { isExcluded, type UserSettings } from '../config/user-settings';
import { compareText } from '../util/collections';
import { formatLocalMinuteWithOffset } from '../util/time';
import type { StoredMessage } from './store';

/** A message and its position in the conversation document. */
export interface ConversationTurn {
  message: StoredMessage;
  speaker: string;
  /** The 1-based line on which the message text starts. */
  line: number;
}

const HEADER_LINE_COUNT = 3;

/** Returns a session's messages in chronological order, omitting those whose `cwd` is excluded. */
export function listTurns(messages: StoredMessage[], settings: UserSettings): ConversationTurn[] {
  const sortedMessages = messages
    .filter(({ cwd }) => !isExcluded(settings, cwd))
    .sort((a, b) => a.at - b.at || compareText(b.role, a.role));
  let lastLine = HEADER_LINE_COUNT;
  return sortedMessages.map((message) => {
    const line = lastLine + 3;
    lastLine += 2 + message.text.split('\n').length;
    return { message, speaker: message.role === 'user' ? 'You' : getClientDisplayName(message.client), line };
  });
}

/** Formats a conversation as plain text whose line numbers match those from `listTurns`. `turns` must not be empty. */
export function formatConversationDocument(turns: ConversationTurn[]): string {
  const { client, session, cwd } = turns[0]!.message;
  const header = [
    `${getClientDisplayName(client)} session ${session}`,
    `Folder: ${cwd}`,
    `Resume: ${formatResumeCommand(client, session) ?? 'not possible'}`,
  ].map((line) => line.replace(/[\r\n]/g, ' '));
  const body = turns.flatMap(({ message: { at: timestamp, text }, speaker }) => [
    '',
    `── ${speaker} · ${formatLocalMinuteWithOffset(timestamp)} ──`,
    text,
  ]);
  return [...header, ...body].join('\n');
}
