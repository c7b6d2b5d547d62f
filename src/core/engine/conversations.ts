import { formatResumeCommand } from '../clients/resume-command';
import { writeUserSetting } from '../config/settings-writer';
import { disableConversations, finishPendingErasures } from '../storage/erasure';
import { formatConversationDocument, listTurns } from '../conversations/document';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';
import { getConversationIndex } from './services/conversation-index';

export interface ConversationsStatus {
  on: boolean;
  sessions: number;
  projects: number;
  characters: number;
  notices: string[];
  skipped: SkippedInput[];
}

export interface Conversation {
  session: string;
  project: string;
  /** The command that resumes the session, as long as the client still has its log. */
  resume: string | null;
  /** The conversation as plain text. The `line` of a search hit refers to this text. */
  text: string;
}

/** Imports and indexes new conversations, then returns statistics about those stored. */
export async function getConversationsStatus(engine: Engine): Promise<ConversationsStatus> {
  const conversationIndex = getConversationIndex(engine);
  const sessions = await conversationIndex.withStoredConversations((stored) =>
    stored.sessions.map((session) => session.storedSession),
  );
  const { notices = [], skipped = [] } = (await conversationIndex.getIndexedConversations()) ?? {};
  return {
    on: sessions !== undefined,
    sessions: sessions?.length ?? 0,
    projects: new Set(sessions?.map(({ projectId }) => projectId)).size,
    characters: sessions?.reduce((sum, { characterCount }) => sum + characterCount, 0) ?? 0,
    notices,
    skipped,
  };
}

/**
 * Enabling conversations imports and indexes the logs immediately. Disabling them erases all stored conversation data.
 */
export async function setConversationsEnabled(engine: Engine, isEnabled: boolean): Promise<ConversationsStatus> {
  if (isEnabled) {
    await finishPendingErasures(engine.appPaths);
    writeUserSetting(engine.appPaths, 'conversations', true);
  } else {
    getConversationIndex(engine).releaseState();
    await disableConversations(engine.appPaths);
  }
  engine.invalidate();
  try {
    return await getConversationsStatus(engine);
  } finally {
    engine.emit({ kind: 'memory' });
  }
}

/** Returns a stored conversation as a document. `session` is the client's session id. */
export async function getConversation(engine: Engine, session: string): Promise<Conversation> {
  const conversation = await getConversationIndex(engine).withStoredConversations(({ manifest, sessions }) => {
    const matchedSession = sessions.find(({ storedSession: stored }) => stored.session === session);
    const turns = matchedSession
      ? listTurns(manifest.readSessionSegments(matchedSession.storedSession).get(session) ?? [], engine.settings)
      : [];
    if (!matchedSession || turns.length === 0)
      throw new UserError(`No conversation with the session id ${session} is stored.`);
    const resume = formatResumeCommand(matchedSession.storedSession.client, session);
    return { session, project: matchedSession.project.name, resume, text: formatConversationDocument(turns) };
  });
  if (!conversation) throw new UserError('Conversations are off, so none is stored.');
  return conversation;
}
