import { asObject, asString, type JsonObject } from '../../util/json';
import { PendingCalls } from '../shared/pending-calls';
import { hashPrompt } from '../shared/prompt-hash';

/** A command for the client, or a notification about a background task. */
const NON_PROMPT_PATTERN = /^([/!]|\{"task_id")/;

/**
 * Claude Code 2.1.37 logs a prompt that is typed in mid-turn only as queue operations: `enqueue` with the text, then
 * `remove` when it is sent. Later versions add a `queued_command` attachment before the model's next message.
 */
export class PromptQueue {
  private readonly queuedItems = new PendingCalls<{ text: string | undefined }>();
  private removedPrompts: { prompt: string; timestamp: unknown }[] = [];
  private itemCount = 0;

  get isEmpty(): boolean {
    return this.queuedItems.isEmpty && this.removedPrompts.length === 0;
  }

  /** Returns the `queued_command` records that the client omitted before `record`. */
  listOmittedRecords(record: JsonObject): JsonObject[] {
    if (record.type === 'queue-operation') this.applyOperation(record);
    else this.queuedItems.countRecord();
    if (this.removedPrompts.length === 0 || record.isSidechain === true) return [];
    if (asObject(record.attachment).type === 'queued_command') this.removedPrompts = [];
    if (record.type !== 'assistant') return [];
    const { cwd, sessionId } = record;
    return this.removedPrompts.splice(0).map(({ prompt, timestamp }, index) => {
      const uuid = `queued-${hashPrompt(`${String(record.uuid)}:${index}`)}-${String(timestamp)}`;
      return { type: 'attachment', attachment: { type: 'queued_command', prompt }, uuid, timestamp, cwd, sessionId };
    });
  }

  private applyOperation({ operation, content, reason, timestamp }: JsonObject): void {
    const text = asString(content);
    if (operation === 'enqueue') return this.queuedItems.add(String(this.itemCount++), { text });
    if (operation !== 'dequeue' && operation !== 'remove') return this.queuedItems.expireAll();
    const prompt = this.queuedItems.takeWhere((item) => text === undefined || item.text === text)?.text;
    // A version that logs `reason` also logs the attachment, unless the user withdrew the prompt.
    if (operation === 'remove' && !reason && prompt && !NON_PROMPT_PATTERN.test(prompt))
      this.removedPrompts.push({ prompt, timestamp });
  }
}
