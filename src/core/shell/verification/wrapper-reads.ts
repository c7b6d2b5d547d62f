import { createReadEvent, type AgentEvent } from '../../model/events';
import { measureLines, normalizeLine } from '../runtime/logged-output';
import type { Replay } from '../runtime/replay';
import type { FileSpan } from '../runtime/stream';

/**
 * Returns a read event for each doc that was an argument of an unknown program, such as `rtk read`, and whose text is
 * in the output. Text that `readSpans`, a search or a diff can account for confirms nothing.
 */
export function listWrapperReadEvents(replay: Replay, readSpans: FileSpan[]): AgentEvent[] {
  const { tree, output } = replay.context;
  if (replay.argumentDocPaths.size === 0 || output.hasDiff) return [];
  const attributedLines = new Set(readSpans.flatMap(({ path }) => output.findCommonLines(tree.readLines(path) ?? [])));
  const isSearched = (path: string) =>
    replay.effects.some(({ event }) => event.kind === 'search' && event.path === path);
  // The doc with the most matches comes first, so that lines that docs share are attributed to it.
  const candidates = [...replay.argumentDocPaths]
    .filter((path) => !isSearched(path))
    .map((path) => ({ path, lines: tree.readLines(path) ?? [] }))
    .map((doc) => ({ ...doc, commonLines: output.findCommonLines(doc.lines) }))
    .sort((a, b) => b.commonLines.length - a.commonLines.length);
  return candidates.flatMap(({ path, lines, commonLines }) => {
    if (!output.containsFileText(lines.filter((line) => !attributedLines.has(normalizeLine(line))))) return [];
    for (const line of commonLines) attributedLines.add(line);
    const ranges = output.findCommonRanges(lines);
    const bytes = measureLines(ranges.flatMap(([first, last]) => lines.slice(first - 1, last)));
    return createReadEvent(path, ranges, lines.length, bytes);
  });
}
