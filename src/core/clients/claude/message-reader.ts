import type { RecordReader } from '../../log-formats/json-lines';
import type { Message } from '../../model/events';
import { asObject, type JsonObject } from '../../util/json';
import type { LogContext } from '../shared/json-lines-storage';
import { getContentText } from '../shared/message-content';
import { parseEnvelope } from './envelope';
import { PromptQueue } from './prompt-queue';
import { parsePrompt } from './prompts';

/** The reader has no state except queued prompts, which a checkpoint must not contain. */
const EMPTY_CHECKPOINT = {};

export function createMessageReader(logContext: LogContext<Message>): RecordReader {
  const promptQueue = new PromptQueue();
  const emitMessage = (record: JsonObject) => {
    const role = record.type === 'assistant' ? 'agent' : 'user';
    const text = role === 'agent' ? getAssistantText(record) : parsePrompt(record)?.text;
    const envelope = text?.trim() && parseEnvelope(record, logContext.file);
    if (text && envelope) logContext.emit({ ...envelope, role, text });
  };
  return {
    read(record) {
      promptQueue.listOmittedRecords(record).forEach(emitMessage);
      emitMessage(record);
    },
    getCheckpoint: () => (promptQueue.isEmpty ? EMPTY_CHECKPOINT : undefined),
  };
}

function getAssistantText(record: JsonObject): string | undefined {
  const { model, content } = asObject(record.message);
  // The client logs its own notices and API errors as assistant messages.
  if (record.isSidechain === true || record.isApiErrorMessage || model === '<synthetic>') return undefined;
  return getContentText(content);
}
