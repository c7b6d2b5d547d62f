import { asNumber, isObject, parseJson } from '../../../util/json';
import { getContentText } from '../../shared/message-content';
import { parseToolOutput, parseVisibleOutput, type ToolOutput } from '../payloads/outputs';
import type { ToolUse } from '../payloads/tools';
import type { OutputPlaceholder, TextFragment } from './values';

export interface PrintedOutput extends ToolOutput {
  /** The text may belong to another tool, or to a branch in which this tool was not called. */
  needsConfirmation?: boolean;
}

/**
 * Returns the output of each tool use whose result a script printed, extracted from `texts`, which the model received.
 */
export function mapOutputsToToolUses(prints: TextFragment[][], texts: string[]): Map<ToolUse, PrintedOutput> {
  const outputs = new Map<ToolUse, PrintedOutput>();
  const hasOneTextPerPrint = prints.length === texts.length;
  const segments = hasOneTextPerPrint
    ? prints.flatMap((fragments, index) => splitIntoSegments(fragments, texts[index] ?? ''))
    : splitIntoSegments(prints.flat(), texts.join('\n'));

  for (const { placeholders, text } of segments) {
    const toolUses = [...new Set(placeholders.flatMap((placeholder) => placeholder.toolUse ?? []))];
    const results = parseJsonResults(text);
    toolUses.forEach((toolUse, index) => {
      const matchingResult = results.length === toolUses.length ? results[index] : undefined;
      // Some tools prepend a header. Its exit code is used only if the segment belongs to exactly one tool use.
      const output: PrintedOutput =
        matchingResult ?? (toolUses.length === 1 ? parseToolOutput : parseVisibleOutput)(unescapeJsonStrings(text));
      output.needsConfirmation = (!matchingResult && toolUses.length > 1) || (!hasOneTextPerPrint && prints.length > 1);
      if (placeholders.some((placeholder) => placeholder.toolUse === toolUse && placeholder.isPartial))
        output.truncated = true;
      if (output.text.length >= (outputs.get(toolUse)?.text.length ?? 0)) outputs.set(toolUse, output);
    });
  }
  return outputs;
}

/**
 * Splits `text` at the script's literal headings and separators. Placeholders with no literal between them share a
 * segment.
 */
function splitIntoSegments(
  fragments: TextFragment[],
  text: string,
): { placeholders: OutputPlaceholder[]; text: string }[] {
  const segments = [];
  const mergedFragments = mergeLiterals(fragments);
  let placeholders: OutputPlaceholder[] = [];
  let cursor = 0;
  for (const [index, fragment] of mergedFragments.entries()) {
    if (typeof fragment !== 'string') {
      placeholders.push(fragment);
      continue;
    }
    const isPrefix = placeholders.length === 0 && text.startsWith(fragment, cursor);
    const separatorOffset = isPrefix ? cursor : findSeparator(fragment, mergedFragments.slice(index), text, cursor);
    if (separatorOffset < 0) continue;
    segments.push({ placeholders, text: text.slice(cursor, separatorOffset) });
    placeholders = [];
    cursor = separatorOffset + fragment.length;
  }
  return [...segments, { placeholders, text: text.slice(cursor) }];
}

/**
 * Returns the offset of `literal` in `text`, or -1 if it is missing or also occurs in a tool's output, as `---` does in
 * docs.
 */
function findSeparator(literal: string, remainingFragments: TextFragment[], text: string, cursor: number): number {
  const expectedCount = remainingFragments.filter((fragment) => fragment === literal).length;
  const isUnambiguous =
    literal.trim() !== '' && text.slice(cursor).split(literal, expectedCount + 2).length === expectedCount + 1;
  return isUnambiguous ? text.indexOf(literal, cursor) : -1;
}

function mergeLiterals(fragments: TextFragment[]): TextFragment[] {
  const mergedFragments: TextFragment[] = [];
  for (const fragment of fragments) {
    const lastFragment = mergedFragments.at(-1);
    if (typeof fragment === 'string' && typeof lastFragment === 'string')
      mergedFragments[mergedFragments.length - 1] = lastFragment + fragment;
    else mergedFragments.push(fragment);
  }
  return mergedFragments;
}

/** Returns the tool results in `text` if it is JSON, as when a script prints one or more whole result objects. */
function parseJsonResults(text: string): ToolOutput[] {
  if (!/^\s*[[{]/.test(text)) return [];
  const results: ToolOutput[] = [];
  const collectResults = (value: unknown, depth: number) => {
    if (isObject(value) && typeof value.output === 'string') {
      const processId = asNumber(value.session_id)?.toString();
      results.push({ ...parseVisibleOutput(value.output), exitCode: asNumber(value.exit_code), processId });
    } else if (isObject(value) && Array.isArray(value.content)) {
      results.push({ text: getContentText(value.content), isRejected: value.isError === true });
    } else if (typeof value === 'object' && value !== null && depth < 4) {
      for (const item of Object.values(value)) collectResults(item, depth + 1);
    }
  };
  collectResults(parseJson(text) ?? text.split('\n').map(parseJson), 0);
  return results;
}

/**
 * Unescapes the strings in printed JSON onto separate lines, even if the client truncated the JSON. Other text is
 * unchanged.
 */
export function unescapeJsonStrings(text: string): string {
  if (!/^\s*[[{]/m.test(text) || !text.includes('\\n')) return text;
  return text.replace(/^[ \t]*[[{"].*\\n.*/gm, (line) =>
    line.replace(/\\(?:u[\da-f]{4}|["\\/bfnrt])|"/g, (token) =>
      token === '"' ? '\n' : String(parseJson(`"${token}"`)),
    ),
  );
}
