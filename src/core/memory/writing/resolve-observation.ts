import type { ParsedEntry } from '../../search/entries/entry';
import { UserError } from '../../util/errors';
import { parseObservationsLayout } from '../formats/observation-layout';
import { canBeResolved, pairObservations, parseFieldLine, type Observation } from '../formats/observations';
import { collapseWhitespace } from './add-observation';
import type { LineEditor } from './line-editor';

const OPEN_STATUS_PATTERN = /(?<=^[^:]*:[^a-z]*)(open|unresolved|not resolved)\b/i;

interface ProblemSelector {
  /** Identifies the problem in error messages. */
  name: string;
  /** The sentence that follows the error for more than one match. */
  ambiguityRemedy: string;
  matchesEntry: (entry: ParsedEntry) => boolean;
}

/** Finds the single unresolved problem that `matchesEntry` selects. */
function findProblem(
  observations: Observation[],
  { name, ambiguityRemedy, matchesEntry }: ProblemSelector,
): Observation {
  const matchingObservations = observations.filter(({ entry }) => matchesEntry(entry));
  const problems = matchingObservations.filter(({ entry }) => canBeResolved(entry.type));
  const [openProblem, ...otherOpenProblems] = problems.filter(({ entry }) => entry.status !== 'resolved');
  if (openProblem && otherOpenProblems.length === 0) return openProblem;
  if (openProblem) throw new UserError(`${name} matches several problems. ${ambiguityRemedy}`);
  if (problems[0]) throw new UserError(`${name} is already resolved.`);
  if (matchingObservations[0])
    throw new UserError(
      `${name} is a ${matchingObservations[0].entry.type}; only a problem or a bugfix can be resolved.`,
    );
  throw new UserError(`${name} does not exist.`);
}

/**
 * Sets all three markers (`[R]`, `Status` and `Resolved`), because the tools that share the format each read a
 * different one.
 */
export function resolveObservation(
  editor: LineEditor,
  selector: ProblemSelector,
  date: string,
  resolution = '',
): ParsedEntry {
  const layout = parseObservationsLayout(editor.text);
  const { row, block, entry } = findProblem(pairObservations(layout), selector);
  const summaryColumnIndex = layout.columns.indexOf('summary');
  if (row)
    editor.replaceInLine(row.line, new RegExp(`^[ \\t]*\\|?(?:[^|]*\\|){${summaryColumnIndex}}[ \\t]*`), '$&[R] ');

  const resolvedField = `**Resolved:** ${[date, collapseWhitespace(resolution)].filter(Boolean).join(' - ')}`;
  if (block) {
    const [statusLine, statusText = ''] = block.body.find(([, text]) => parseFieldLine(text)?.name === 'status') ?? [];
    const [lastContentLine = block.line] = block.body.findLast(([, text]) => !/^[-*_\s]*$/.test(text)) ?? [];
    // Other text on the line, such as "(waiting for the vendor)", is preserved.
    if (statusLine && OPEN_STATUS_PATTERN.test(statusText))
      editor.replaceInLine(statusLine, OPEN_STATUS_PATTERN, 'Resolved');
    else if (statusLine) editor.replaceInLine(statusLine, /:(\*\*|__)?/, '$& Resolved, was:');
    editor.insertAfter(
      statusLine ?? lastContentLine,
      statusLine ? [resolvedField] : ['**Status:** Resolved', resolvedField],
    );
  } else if (resolution) {
    const heading = `### [${entry.number ?? 0}] ${entry.date ?? ''} | ${entry.type} | ${entry.summary}`;
    editor.insertAfter(editor.lineCount, ['', heading, '**Status:** Resolved', resolvedField]);
  }
  return entry;
}
