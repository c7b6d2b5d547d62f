import { createReadEvent, type AgentEvent, type Step } from '../../model/events';
import type { LineRange } from '../../model/line-ranges';
import { measureLines } from '../../shell/runtime/logged-output';
import { asArray, asObject, asString } from '../../util/json';
import { getContentText } from '../shared/message-content';
import { PendingCalls } from '../shared/pending-calls';
import { findPrintedLines, type PrintedLines } from '../shared/printed-lines';
import { hashPrompt } from '../shared/prompt-hash';
import { getEventKey, requiresVisibleOutput } from '../shared/tool-call-events';
import { extractOutcomeEvents } from './shell-tool';
import { extractToolEvents, isShellTool, type ClaudeToolCall, type ClaudeToolResult } from './tools';

/** A call by a script, whose reads count once a script prints `output`. */
interface InnerCall {
  call: ClaudeToolCall;
  output: string;
  /** The reads that result if all of `output` is printed. */
  events: AgentEvent[];
}

/** The text that the model received from a script. */
interface ScriptResult {
  id: string;
  text: string;
  sequence: number;
}

/** Maximum number of records between a script's result and the records of its calls, in either order. */
const MAX_RECORD_DISTANCE = 400;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>' };

export const isScriptTool = (name: string): boolean => name === 'REPL' || name === 'Poll';

/**
 * In Code Mode the model's call is a script, whose own calls are logged as virtual records. The model receives only the
 * script's result, which can be logged before or after those records. Variables persist, so a later script can print
 * what an earlier one read.
 */
export class CodeModeTracker {
  private readonly startSequences = new PendingCalls<number>(undefined, MAX_RECORD_DISTANCE);
  private readonly results = new PendingCalls<ScriptResult>(undefined, MAX_RECORD_DISTANCE);
  private readonly unprintedCalls = new PendingCalls<InnerCall>(undefined, MAX_RECORD_DISTANCE);
  private readonly collections = [this.startSequences, this.results, this.unprintedCalls];
  private sequence = 0;

  constructor(private readonly emit: (step: Step) => void) {}

  get isEmpty(): boolean {
    return this.sequence === 0 || this.collections.every(({ isEmpty }) => isEmpty);
  }

  countRecord(): void {
    if (this.sequence > 0) for (const collection of this.collections) collection.countRecord();
  }

  expireAll(): void {
    for (const collection of this.collections) collection.expireAll();
  }

  startScript(callId: string): void {
    this.startSequences.add(callId, ++this.sequence);
  }

  addScriptResult(id: string, escapedText: string): void {
    const text = escapedText.replace(/&(amp|lt|gt);/g, (_, name: string) => ENTITIES[name] ?? '');
    const result = { id, text, sequence: ++this.sequence };
    this.results.add(id, result);
    for (const innerCall of this.unprintedCalls.listAll())
      if (this.emitPrintedReads(innerCall, result)) this.unprintedCalls.take(innerCall.call.step.id);
  }

  /** Returns the events of a script's call, except its reads, which are emitted as separate steps. */
  readInnerResult(call: ClaudeToolCall, loggedResult: ClaudeToolResult): AgentEvent[] | undefined {
    const { details, record } = loggedResult;
    const hostText = getContentText(asObject(asArray(record.hostContent)[0]).content);
    const stdout = isShellTool(call.name) ? asString(details.stdout) : undefined;
    const streams = [stdout, stdout === undefined ? undefined : asString(details.stderr)].filter(Boolean).join('\n');
    const text = streams || hostText || loggedResult.text || getContentText(record.toolUseResult);
    const events = extractToolEvents(call, { ...loggedResult, text });
    if (!events?.some(({ kind }) => kind === 'read')) return events;

    const output = call.name === 'Read' ? asString(asObject(details.file).content) : stdout || text;
    if (output?.trim()) {
      const innerCall = { call, output, events: events.filter(requiresVisibleOutput) };
      const startSequence = this.startSequences.get(call.scriptCallId ?? '') ?? 0;
      const results = this.results.listAll().filter(({ sequence }) => sequence > startSequence);
      if (!results.some((result) => this.emitPrintedReads(innerCall, result)))
        this.unprintedCalls.add(call.step.id, innerCall);
    }
    return events.filter((event) => !requiresVisibleOutput(event));
  }

  /** Returns whether `result` contains any text of a read. */
  private emitPrintedReads(innerCall: InnerCall, result: ScriptResult): boolean {
    const [printedLines] = findPrintedLines([innerCall.output], result.text);
    const events = printedLines ? listPrintedEvents(innerCall, printedLines) : [];
    for (const event of events) {
      // The id omits the call, so that text that was printed once counts once, however many calls returned it.
      const eventHash = hashPrompt(`${getEventKey(event)} ${'lines' in event ? String(event.lines) : ''}`);
      this.emit({ ...innerCall.call.step, id: `${result.id}@${eventHash}`, events: [event], operations: undefined });
    }
    return events.length > 0;
  }
}

function listPrintedEvents({ call, output, events }: InnerCall, { ranges, text }: PrintedLines): AgentEvent[] {
  if (!ranges) return events;
  if (isShellTool(call.name))
    return extractOutcomeEvents(call, { output: text, exitCode: undefined, truncated: true }).filter(
      requiresVisibleOutput,
    );
  const [event] = events;
  // The output of several files cannot be attributed to one of them.
  if (event?.kind !== 'read' || events.length > 1) return [];
  const firstLine = event.lines?.[0]?.[0];
  const lines = firstLine
    ? ranges.map(([first, last]): LineRange => [firstLine + first - 1, firstLine + last - 1])
    : undefined;
  const outputLines = output.split('\n');
  const bytes = measureLines(ranges.flatMap(([first, last]) => outputLines.slice(first - 1, last)));
  return [createReadEvent(event.path, lines, event.lineCount, bytes)];
}
