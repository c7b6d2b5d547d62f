import { getBaseName } from '../../core/fs/paths';
import type { ActivityDirectory, ActivityDoc } from '../../core/insights/activity/live-activity';
import { getHeatLevel } from '../../core/insights/heat';
import { formatCount, formatPlural, joinParts } from '../../core/text/format';
import { formatCollapsedDocCount } from '../../presentation/activity-messages';
import { formatDirectoryLabel, formatHeat, formatHeatBar } from '../../presentation/insights-messages';
import { HEAT_COLOURS } from '../shared/heat-tree';
import { applyStyle } from '../shared/terminal';
import type { Line, Span } from './line';

/** The number of animation steps for which each path stays highlighted. */
const HIGHLIGHT_STEP_COUNT = 3;

/** The animation of one read: it highlights the doc at step 0, and one more ancestor directory at each later step. */
export interface ReadAnimation {
  path: string;
  step: number;
}

const getPathDepth = (path: string) => (path === '' ? 0 : path.split('/').length);

export const advanceAnimations = (animations: ReadAnimation[]): ReadAnimation[] =>
  animations
    .map(({ path, step }) => ({ path, step: step + 1 }))
    .filter(({ path, step }) => step < getPathDepth(path) + HIGHLIGHT_STEP_COUNT);

/** `path` is a doc or a directory; '' is the project's root. */
export function isHighlighted(path: string, animations: ReadAnimation[]): boolean {
  return animations.some((animation) => {
    const localStep = animation.step - (getPathDepth(animation.path) - getPathDepth(path));
    const containsDoc = path === '' || `${animation.path}/`.startsWith(`${path}/`);
    return containsDoc && localStep >= 0 && localStep < HIGHLIGHT_STEP_COUNT;
  });
}

/** With `listUnreadDocs`, unread docs precede the read ones. Otherwise they are only counted. */
export function buildDirectoryLines(
  { path, searchCount, readDocs, collapsedDocs, unreadDocs }: ActivityDirectory,
  listUnreadDocs: boolean,
  animations: ReadAnimation[],
): Line[] {
  const label = path.split('/').map((name, index, names): Span => {
    const isSegmentHighlighted = isHighlighted(names.slice(0, index + 1).join('/'), animations);
    return applyStyle(isSegmentHighlighted ? ['bold', 'inverse'] : 'bold', formatDirectoryLabel(name));
  });
  const countsText = joinParts(
    searchCount > 0 && formatPlural(searchCount, 'search', 'searches'),
    unreadDocs.length > 0 && `${formatCount(unreadDocs.length)} unread`,
  );
  const docs = listUnreadDocs ? [...unreadDocs, ...readDocs] : readDocs;
  const collapsedLines =
    collapsedDocs.length > 0
      ? [{ left: [applyStyle('dim', `  └─ ${formatCollapsedDocCount(collapsedDocs.length)}`)] }]
      : [];
  const lastIndex = docs.length + collapsedLines.length - 1;
  return [
    {
      left: [
        isHighlighted(path, animations) ? '● ' : '  ',
        ...label,
        applyStyle('dim', countsText && `  ${countsText}`),
      ],
    },
    ...docs.map((doc, index) => buildDocLine(doc, index === lastIndex, isHighlighted(doc.path, animations))),
    ...collapsedLines,
  ];
}

function buildDocLine(doc: ActivityDoc, isLast: boolean, isDocHighlighted: boolean): Line {
  const { path, heat, readCount, isRecent, isDeleted } = doc;
  const colour = HEAT_COLOURS[getHeatLevel(heat)] ?? 'red';
  const statsText = readCount > 0 ? `${formatHeat(heat)} ${`${formatCount(readCount)}×`.padStart(6)}` : 'unread';
  return {
    left: [
      isDocHighlighted ? '● ' : isRecent ? '○ ' : '  ',
      applyStyle('dim', isLast ? '└─ ' : '├─ '),
      applyStyle(isDocHighlighted ? ['bold', 'inverse'] : isRecent ? ['bold', colour] : colour, getBaseName(path)),
      applyStyle('dim', isDeleted ? ' (deleted)' : ''),
    ],
    right: [applyStyle(colour, formatHeatBar(heat)), statsText.padStart(13)],
  };
}
