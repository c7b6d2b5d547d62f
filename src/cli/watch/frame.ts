import { getClientDisplayName } from '../../core/clients/definitions';
import type { LiveOverview, TaskOverview } from '../../core/engine/activity';
import { getBaseName } from '../../core/fs/paths';
import type { ActivityEvent, ActivitySort } from '../../core/insights/activity/live-activity';
import { formatCount, formatLocation, formatPlural, joinParts } from '../../core/text/format';
import { formatIsoMinute, shiftToLocalTime } from '../../core/util/time';
import { formatTaskTitle, SORT_TITLES } from '../../presentation/activity-messages';
import { describeEvents, formatDirectoryLabel } from '../../presentation/insights-messages';
import { applyStyle } from '../shared/terminal';
import { measureLine, renderLine, type Line } from './line';
import { buildDirectoryLines, isHighlighted, type ReadAnimation } from './tree-lines';

const MAX_VIOLATION_COUNT = 3;
/** The body is wider only if a line needs it, so that heat bars stay near their names in a wide terminal. */
const PREFERRED_BODY_WIDTH = 80;
const LEGEND = 'f recent  h hot  c cold  n name  ←→ tasks  a live  ↑↓ scroll  q quit';
const COMPACT_LEGEND = 'f/h/c/n sort ←→ tasks a live q quit';

export type FrameContent =
  | { kind: 'live'; overview: LiveOverview; sort: ActivitySort }
  | { kind: 'task'; task: TaskOverview; preview: string | undefined };

export interface FrameState {
  projectName: string;
  content: FrameContent;
  animations: ReadAnimation[];
  /** The index of the first visible body line. */
  scrollOffset: number;
  warning?: string;
}

export interface Viewport {
  columnCount: number;
  rowCount: number;
  isColourEnabled: boolean;
}

interface Sections {
  title: string;
  header: Line[];
  body: Line[];
  footer: Line[];
}

/** Returns exactly `rowCount` lines of at most `columnCount` cells, and `scrollOffset` clamped to the body. */
export function renderFrame(state: FrameState, viewport: Viewport): { lines: string[]; scrollOffset: number } {
  const { projectName, content, animations, warning } = state;
  const { columnCount, rowCount, isColourEnabled } = viewport;
  const { title, header, body, footer } =
    content.kind === 'live' ? buildLiveSections(content, animations) : buildTaskSections(content, animations);
  const nameStyle = isHighlighted('', animations) ? (['bold', 'inverse'] as const) : 'bold';
  header.unshift({ left: ['dogear  ', applyStyle(nameStyle, projectName)], right: [title] });
  header.push({ left: [] });
  if (warning) footer.push({ left: [applyStyle('yellow', `! ${warning}`)] });
  footer.push({ left: [applyStyle('dim', columnCount < LEGEND.length ? COMPACT_LEGEND : LEGEND)] });

  const bodyRowCount = Math.max(0, rowCount - header.length - footer.length - 1);
  const scrollOffset = Math.max(0, Math.min(state.scrollOffset, body.length - bodyRowCount));
  const belowCount = body.length - scrollOffset - bodyRowCount;
  const scrollText = joinParts(scrollOffset > 0 && `↑ ${scrollOffset} more`, belowCount > 0 && `↓ ${belowCount} more`);
  const bodyWidth = body.reduce((width, line) => Math.max(width, measureLine(line)), PREFERRED_BODY_WIDTH);
  const renderLines = (lines: Line[], width: number) =>
    lines.map((line) => renderLine(line, Math.min(width, columnCount), isColourEnabled));
  const visibleBody = Array.from({ length: bodyRowCount }, (_, index) => body[scrollOffset + index] ?? { left: [] });
  const lines = [
    ...renderLines(header, columnCount),
    ...renderLines([...visibleBody, { left: [], right: [applyStyle('dim', scrollText)] }], bodyWidth),
    ...renderLines(footer, columnCount),
  ];
  return { lines: lines.slice(0, rowCount), scrollOffset };
}

function buildLiveSections({ overview, sort }: FrameContent & { kind: 'live' }, animations: ReadAnimation[]): Sections {
  const { totals, latestEvent, runningSessions, violations, directories, collapsed } = overview;
  const header = runningSessions.map(({ client, branch, docs }): Line => {
    const docsText = docs.map((path) => getBaseName(path)).join(', ') || 'no doc read';
    return { left: [applyStyle('green', '▶ '), joinParts(getClientDisplayName(client), branch, docsText)] };
  });
  for (const { directive, client } of violations.slice(0, MAX_VIOLATION_COUNT)) {
    const text = joinParts(directive.description, directive.source && formatLocation(directive.source));
    header.push({ left: [applyStyle('red', `! Violated: ${text}`)], right: [getClientDisplayName(client)] });
  }
  if (violations.length > MAX_VIOLATION_COUNT)
    header.push(createDimLine(`  ${formatPlural(violations.length - MAX_VIOLATION_COUNT, 'more violation')}`));

  const body = directories.flatMap((directory) => buildDirectoryLines(directory, sort === 'coldest', animations));
  if (totals.sessions === 0) body.unshift({ left: ['  Waiting for an agent session in this project.'] });
  if (collapsed.directoryCount > 0) {
    const directoriesText = formatPlural(collapsed.directoryCount, 'other directory', 'other directories');
    body.push(createDimLine(`  … ${directoriesText}, ${formatPlural(collapsed.docCount, 'doc')}`));
  }
  const footer: Line[] = [{ left: [joinParts(...describeEvents(totals))] }];
  if (latestEvent)
    footer.push({ left: [`Latest: ${formatEvent(latestEvent)}`], right: [formatTimestamp(latestEvent.at)] });
  return { title: `live · ${SORT_TITLES[sort]}`, header, body, footer };
}

function buildTaskSections({ task, preview }: FrameContent & { kind: 'task' }, animations: ReadAnimation[]): Sections {
  const promptText = task.hasPrompt ? (preview ?? (task.hash && `#${task.hash}`)) : 'before any prompt';
  const body = [
    ...task.directories.flatMap((directory) => buildDirectoryLines(directory, false, animations)),
    ...task.invocations.map((event) => ({
      left: [`  ${formatEvent(event)}`],
      right: [`${formatCount(event.count)}×`],
    })),
  ];
  return {
    title: formatTaskTitle(task),
    header: [{ left: [joinParts(formatTimestamp(task.at), getClientDisplayName(task.client), promptText)] }],
    body: task.eventCount > 0 ? body : [createDimLine('  No doc was read or searched.')],
    footer: [
      createDimLine(joinParts(task.previous ? '← older' : 'oldest task', task.next ? 'newer →' : 'newest task')),
    ],
  };
}

const createDimLine = (text: string): Line => ({ left: [applyStyle('dim', text)] });
const formatTimestamp = (timestamp: number) => formatIsoMinute(shiftToLocalTime(timestamp));

function formatEvent({ kind, subject, client, subagent }: ActivityEvent): string {
  const subjectText = kind === 'search' ? formatDirectoryLabel(subject) : subject;
  return joinParts(`${kind} ${subjectText}`, getClientDisplayName(client), subagent);
}
