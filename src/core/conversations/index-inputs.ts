import type { AppPaths } from '../config/app-paths';
import type { UserSettings } from '../config/user-settings';
import type { IndexInput } from '../search/index/segmented-index';
import { formatSessionOrigin } from '../search/index/session-rows';
import { getConversationsDirectory } from '../storage/erasure';
import { formatCount, formatPlural } from '../text/format';
import { compareText } from '../util/collections';
import { listTurns } from './document';
import type { StoredConversations } from './importer';
import { createPassageEntries } from './passages';
import type { StoredMessage } from './store';

/** The index is in memory, where it takes about four bytes per character. */
const MAX_INDEXED_CHARACTER_COUNT = 400_000_000;

/** Returns index inputs for the newest sessions that together fit in `maxCharacterCount`. */
export function selectSessionsToIndex(
  { manifest, sessions }: StoredConversations,
  { appPaths, settings }: { appPaths: AppPaths; settings: UserSettings },
  maxCharacterCount = MAX_INDEXED_CHARACTER_COUNT,
): { inputs: IndexInput[]; notices: string[] } {
  let characterCount = 0;
  const selectedSessions = sessions
    .toSorted((a, b) => b.storedSession.lastTimestamp - a.storedSession.lastTimestamp)
    .filter(({ storedSession }) => (characterCount += storedSession.characterCount) <= maxCharacterCount);
  const notice =
    `Conversations have outgrown the index, which holds ${formatCount(maxCharacterCount)} characters. ` +
    `Kept but not searched: the oldest ${formatPlural(sessions.length - selectedSessions.length, 'session')}. ` +
    'Forget or exclude a project to make room.';

  // Sort sessions that share segments next to each other, so that those segments are read once.
  const keyedSessions = selectedSessions.map((session) => ({
    ...session,
    segmentKey: [...session.storedSession.segmentNames].join(),
  }));
  let lastRead: { segmentKey: string; messages: Map<string, StoredMessage[]> } | undefined;
  const inputs = keyedSessions
    .sort((a, b) => compareText(a.segmentKey, b.segmentKey))
    .map(({ storedSession, project, segmentKey }): IndexInput => ({
      file: formatSessionOrigin({ ...storedSession, directory: getConversationsDirectory(appPaths, project.id) }),
      source: 'conversations',
      owner: { directory: project.mainRoot },
      fileVersion: [
        storedSession.characterCount,
        storedSession.lastTimestamp,
        project.mainRoot,
        ...settings.exclude,
      ].join('\n'),
      read() {
        if (lastRead?.segmentKey !== segmentKey)
          lastRead = { segmentKey, messages: manifest.readSessionSegments(storedSession) };
        return {
          entries: createPassageEntries(listTurns(lastRead.messages.get(storedSession.session) ?? [], settings)),
          skipped: [],
        };
      },
    }));
  return { inputs, notices: selectedSessions.length < sessions.length ? [notice] : [] };
}
