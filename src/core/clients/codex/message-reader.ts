import type { RecordReader } from '../../log-formats/json-lines';
import type { Message } from '../../model/events';
import { asString } from '../../util/json';
import type { LogContext } from '../shared/json-lines-storage';
import { getContentText } from '../shared/message-content';
import { hashPrompt } from '../shared/prompt-hash';
import type { RolloutEntry } from './payloads/records';
import { ThreadTracker, type ThreadState } from './thread-tracker';

interface MessageReaderCheckpoint {
  thread?: ThreadState;
  /** Used for deduplication: an assistant message is logged both as an event and as a response item. */
  lastId?: string;
}

export function createMessageReader(logContext: LogContext<Message>, checkpoint: unknown): RecordReader {
  const savedState = (checkpoint ?? {}) as MessageReaderCheckpoint;
  const thread = new ThreadTracker(logContext.file, savedState.thread);
  let lastId = savedState.lastId;

  return {
    read(record) {
      const entry = thread.processRecord(record);
      if (!entry || !thread.state?.cwd || thread.state.metadata.subagent) return;
      const { cwd, metadata, lineage, lastPrompt } = thread.state;
      const prompt = thread.consumePrompt(entry, record);
      const text = prompt?.text ?? getAssistantText(entry);
      if (!text?.trim()) return;
      const id = prompt?.id ?? `${lastPrompt?.id ?? lineage}:${hashPrompt(text)}`;
      if (id === lastId) return;
      lastId = id;
      logContext.emit({
        id,
        at: thread.getTimestamp(record),
        session: metadata.session,
        role: prompt ? 'user' : 'agent',
        text,
        cwd,
      });
    },
    getCheckpoint: (): MessageReaderCheckpoint => ({ thread: thread.state, lastId }),
  };
}

function getAssistantText({ type, body, isEvent }: RolloutEntry): string | undefined {
  // An `agent_message` that is not an event is a message from one agent to another.
  if (type === 'agent_message' && isEvent) return asString(body.message);
  return type === 'AgentMessage' || (type === 'message' && body.role === 'assistant')
    ? getContentText(body.content)
    : undefined;
}
