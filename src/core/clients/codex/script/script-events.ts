import type { AgentEvent } from '../../../model/events';
import { listContentTexts } from '../../shared/message-content';
import { findPrintedLines } from '../../shared/printed-lines';
import { getEventKey, requiresVisibleOutput, type ToolCallContext } from '../../shared/tool-call-events';
import { extractToolEvents, isShellTool, type ToolExecution } from '../payloads/tools';
import { mapOutputsToToolUses, unescapeJsonStrings, type PrintedOutput } from './printed-output';
import { traceScript } from './tracer';

// In code mode the model's call is a script that calls the tools, and the model receives only what the script prints.

const SCRIPT_HEADER_PATTERN = /^Script (?:completed|failed|running|terminated).*\n?(?:Wall time.*\n?)?(?:Output:\n?)?/;
const LETTER_PATTERN = /\p{L}/u;

/** Returns the cell id of the script that is still running after `output`. */
export function getRunningCellId(output: unknown): string | undefined {
  return /^Script running with cell ID (\S+)/.exec(listContentTexts(output)[0] ?? '')?.[1];
}

/** Returns the events of a script: from `executions` if the client recorded any, otherwise by tracing `source`. */
export function extractScriptEvents(
  callContext: ToolCallContext,
  source: string,
  executions: ToolExecution[],
  outputs: unknown[],
): AgentEvent[] {
  const texts = outputs
    .flatMap((output) => {
      const [firstText = '', ...remainingTexts] = listContentTexts(output);
      const firstBody = firstText.replace(SCRIPT_HEADER_PATTERN, '');
      return firstBody === '' ? remainingTexts : [firstBody, ...remainingTexts];
    })
    .map((text) => text.replace(/(^|\n)Script error:\n[^]*/, ''));
  const recordedEvents = extractRecordedEvents(callContext, executions, texts.join('\n'));
  const status = listContentTexts(outputs.at(-1))[0] ?? '';
  // Some versions record patches and MCP calls, but no commands.
  if (executions.some(({ name }) => isShellTool(name)) || !SCRIPT_HEADER_PATTERN.test(status)) return recordedEvents;

  const hasFinished = status.startsWith('Script completed');
  const { toolUses, prints, isComplete } = traceScript(source);
  const outputsByToolUse = mapOutputsToToolUses(prints, texts);
  let isFullyTraced = isComplete;
  const tracedEvents = toolUses.flatMap((toolUse) => {
    if (executions.length > 0 && !isShellTool(toolUse.name)) return [];
    const output = outputsByToolUse.get(toolUse);
    // A script that ended early may not have reached this tool use.
    if (!hasFinished && !output?.text) return [];
    const events = extractToolEvents(callContext, toolUse, output);
    isFullyTraced &&= events !== undefined;
    return events?.filter((event) => !requiresVisibleOutput(event) || wasPrinted(event, output, callContext)) ?? [];
  });
  if (!hasFinished || !isFullyTraced) callContext.operations?.push({ kind: 'opaque' });
  if (hasFinished && !isFullyTraced)
    callContext.reportSkipped('script commands cannot be determined by static analysis');
  return [...recordedEvents, ...tracedEvents];
}

/**
 * Returns whether the script printed the output of `event`. If `output.needsConfirmation` is set, the output may belong
 * to another command, so it must contain a line of the doc, unless the doc was modified after the call.
 */
function wasPrinted(
  event: AgentEvent,
  output: PrintedOutput | undefined,
  { fileTree, timestamp }: ToolCallContext,
): boolean {
  if (!output?.text) return false;
  if (
    !output.needsConfirmation ||
    event.kind !== 'read' ||
    (fileTree.getEntry(event.path)?.modifiedAt ?? Infinity) > timestamp
  )
    return true;
  const [firstLine, lastLine] = event.lines?.[0] ?? [1, Infinity];
  const distinctiveLines =
    fileTree
      .readLines(event.path)
      ?.slice(firstLine - 1, lastLine)
      .filter((line) => LETTER_PATTERN.test(line)) ?? [];
  return (
    distinctiveLines.length === 0 || distinctiveLines.slice(0, 20).some((line) => output.text.includes(line.trim()))
  );
}

/** Returns the events of `executions`. A read counts only to the extent that `printedText` contains its output. */
function extractRecordedEvents(
  callContext: ToolCallContext,
  executions: ToolExecution[],
  printedText: string,
): AgentEvent[] {
  const eventsByExecution = executions.map(
    (execution) => extractToolEvents(callContext, execution, execution.output) ?? [],
  );
  if (!eventsByExecution.flat().some(requiresVisibleOutput)) return eventsByExecution.flat();
  const printedParts = findPrintedLines(
    executions.map(({ output }) => output.text),
    printedText,
  );
  return executions.flatMap((execution, index) => {
    const events = eventsByExecution[index] ?? [];
    const printedPart = printedParts[index];
    if (printedPart && !printedPart.ranges) return events;
    const extractVisibleEvents = (text: string) =>
      extractToolEvents({ ...callContext, operations: undefined }, execution, {
        ...execution.output,
        text,
        truncated: true,
      })?.filter(requiresVisibleOutput) ?? [];
    const visibleEvents =
      printedPart && events.some(requiresVisibleOutput) ? extractVisibleEvents(printedPart.text) : [];
    // The record of a long output lacks its middle, which the script may have printed.
    const unrecordedReads = execution.output.truncated
      ? extractVisibleEvents(unescapeJsonStrings(printedText)).filter((event) => 'lines' in event)
      : [];
    const unrecordedKeys = new Set(unrecordedReads.map(getEventKey));
    return [
      ...events.filter((event) => !requiresVisibleOutput(event)),
      ...visibleEvents.filter((event) => !unrecordedKeys.has(getEventKey(event))),
      ...unrecordedReads,
    ];
  });
}
