import * as vscode from 'vscode';
import type { LiveOverview, TaskOverview } from '../../../core/engine/activity';
import type { LiveViolation } from '../../../core/engine/directives';
import { getBaseName } from '../../../core/fs/paths';
import type {
  ActivityDirectory,
  ActivityDoc,
  ActivityEvent,
  ActivitySort,
  RunningSession,
} from '../../../core/insights/activity/live-activity';
import { formatCount, formatPlural, joinParts } from '../../../core/text/format';
import { formatCollapsedDocCount } from '../../../presentation/activity-messages';
import { CAUSE_LABELS } from '../../../presentation/directive-messages';
import { formatDirectoryLabel, formatHeat, formatHeatBar } from '../../../presentation/insights-messages';
import { getHeatMarker } from '../../shared/badge-content';
import {
  createViolationRef,
  DIRECTIVE_COMMANDS,
  formatViolation,
  type HoverContext,
} from '../../shared/directive-hover';
import { formatActor, formatLocalDateTime } from '../../shared/formatters';

/** Labels, descriptions and tooltips are plain strings, which the editor never interprets as markup. */
export interface ActivityTreeItem extends vscode.TreeItem {
  getChildren?: () => ActivityTreeItem[] | Promise<ActivityTreeItem[]>;
}

export interface TreeItemContext extends HoverContext {
  getUri: (path: string) => vscode.Uri;
}

export type DisplayedTask = TaskOverview & { preview: string | undefined };

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const DISPLAY_BY_EVENT_KIND: Partial<Record<ActivityEvent['kind'], { icon: string; description: string }>> = {
  read: { icon: 'eye', description: 'read' },
  search: { icon: 'search', description: 'searched' },
  skill: { icon: 'sparkle', description: 'skill used' },
  subagent: { icon: 'hubot', description: 'subagent started' },
  mention: { icon: 'mention', description: 'mentioned in the prompt' },
};

const createIcon = (name: string, color?: string) =>
  new vscode.ThemeIcon(name, color ? new vscode.ThemeColor(color) : undefined);
const formatSubject = ({ kind, subject }: ActivityEvent) =>
  kind === 'search' ? formatDirectoryLabel(subject) : subject;

export function createLiveItems(
  { totals, latestEvent, runningSessions, violations, directories, collapsed: inactiveDirectoryCounts }: LiveOverview,
  sort: ActivitySort,
  loadInactiveDirectories: () => Promise<ActivityDirectory[]>,
  context: TreeItemContext,
): ActivityTreeItem[] {
  const countsText = joinParts(
    formatPlural(totals.reads, 'read'),
    totals.searches > 0 && formatPlural(totals.searches, 'search', 'searches'),
    totals.skillUses > 0 && formatPlural(totals.skillUses, 'skill use'),
    formatPlural(totals.sessions, 'session'),
  );
  const items: ActivityTreeItem[] = [
    { id: 'live', label: 'Live', description: countsText, tooltip: countsText, iconPath: createIcon('pulse') },
  ];
  if (latestEvent) {
    const description = `${DISPLAY_BY_EVENT_KIND[latestEvent.kind]?.description} by ${formatActor(latestEvent, context.clients)}`;
    const tooltip = `Latest: ${formatSubject(latestEvent)}, ${description}, ${formatLocalDateTime(latestEvent.at)}`;
    const label = latestEvent.kind === 'read' ? getBaseName(latestEvent.subject) : formatSubject(latestEvent);
    items.push({ ...createEventItem(latestEvent), id: 'latest', label, description, tooltip });
  }
  items.push(
    ...violations.map((violation) => createViolationItem(violation, context)),
    ...runningSessions.map((session) => createSessionItem(session, context)),
    ...directories.map((directory) =>
      createDirectoryItem(directory, 'live', context, { coldFirst: sort === 'coldest' }),
    ),
  );
  if (inactiveDirectoryCounts.directoryCount === 0) return items;
  return items.concat({
    id: 'quiet',
    label: formatPlural(inactiveDirectoryCounts.directoryCount, sort === 'recent' ? 'quiet folder' : 'more folder'),
    description: formatPlural(inactiveDirectoryCounts.docCount, 'doc'),
    iconPath: createIcon('ellipsis'),
    collapsibleState: Collapsed,
    getChildren: async () =>
      (await loadInactiveDirectories()).map((directory) => {
        const item = createDirectoryItem(directory, 'quiet', context, { coldFirst: true });
        return { ...item, collapsibleState: item.collapsibleState && Collapsed };
      }),
  });
}

export function createExclusionItem(projectName: string): ActivityTreeItem {
  return {
    label: `You excluded ${projectName}`,
    description: 'click to undo',
    iconPath: createIcon('eye-closed'),
    command: { command: 'dogear.includeProject', title: 'Stop Excluding a Project' },
  };
}

export function createTaskItems(task: DisplayedTask, context: TreeItemContext): ActivityTreeItem[] {
  const name = task.preview ?? (task.hash && `#${task.hash}`);
  const description = joinParts(name, !task.hasPrompt && 'before any prompt', formatActor(task, context.clients));
  const label = formatLocalDateTime(task.at);
  const idPrefix = `${task.session} ${task.at}`;
  const items: ActivityTreeItem[] = [
    {
      id: idPrefix,
      label,
      description,
      tooltip: `${label}\n${description}`,
      iconPath: createIcon(task.nextReplayStep ? 'play' : 'comment-discussion'),
      contextValue: task.canShowPrompt ? 'taskWithPrompt' : 'task',
    },
    ...task.invocations.map((event) => ({
      ...createEventItem(event),
      description: joinParts(
        DISPLAY_BY_EVENT_KIND[event.kind]?.description,
        event.count > 1 && `${formatCount(event.count)}×`,
      ),
    })),
    ...task.directories.map((directory) => createDirectoryItem(directory, idPrefix, context)),
  ];
  return task.eventCount > 0
    ? items
    : items.concat({ label: 'No doc was read or searched', iconPath: createIcon('dash') });
}

function createViolationItem(violation: LiveViolation, context: TreeItemContext): ActivityTreeItem {
  const { session, cause, directive } = violation;
  const label = `Violated: ${directive.description}`;
  return {
    id: `violation ${session} ${directive.id}`,
    label,
    description: formatActor(violation, context.clients),
    tooltip: `${label}\n${formatViolation(violation, context.clients)}: ${CAUSE_LABELS[cause]}`,
    iconPath: createIcon('warning', 'dogear.directiveViolated'),
    command: {
      command: DIRECTIVE_COMMANDS.showViolation,
      title: 'Open the Offending Call',
      arguments: [createViolationRef(violation, context)],
    },
  };
}

function createSessionItem(session: RunningSession, { clients, getUri }: TreeItemContext): ActivityTreeItem {
  const { id, branch, docs, startedAt } = session;
  const label = formatActor(session, clients);
  const startText = `running since ${formatLocalDateTime(startedAt)}`;
  return {
    id: `session ${id}`,
    label,
    description: joinParts(branch, docs.map((path) => getBaseName(path)).join(', ') || 'no doc read'),
    ...createAccessibleLabel(joinParts(label, branch, formatPlural(docs.length, 'doc'), startText)),
    iconPath: createIcon('play-circle'),
    collapsibleState: docs.length > 0 ? Collapsed : undefined,
    getChildren: () =>
      docs.map((path) => ({
        label: path,
        iconPath: createIcon('file'),
        command: { command: 'vscode.open', title: 'Open', arguments: [getUri(path)] },
      })),
  };
}

function createEventItem(event: ActivityEvent): ActivityTreeItem {
  return { label: formatSubject(event), iconPath: createIcon(DISPLAY_BY_EVENT_KIND[event.kind]?.icon ?? 'circle') };
}

/** `idPrefix` makes item ids unique per view, so that the same directory has a separate collapsed state in each. */
function createDirectoryItem(
  directory: ActivityDirectory,
  idPrefix: string,
  context: TreeItemContext,
  { coldFirst = false } = {},
): ActivityTreeItem {
  const { path, heat, searchCount, readDocs, collapsedDocs, unreadDocs, isRecent } = directory;
  const countsText = joinParts(
    searchCount > 0 && formatPlural(searchCount, 'search', 'searches'),
    unreadDocs.length > 0 && `${formatCount(unreadDocs.length)} unread`,
  );
  const id = `${idPrefix} ${path}/`;
  const createDocItems = (docs: ActivityDoc[]) => docs.map((doc) => createDocItem(doc, idPrefix, context));
  /** Returns one collapsed item for several `docs`. */
  const createGroupItems = (groupId: string, label: string, docs: ActivityDoc[]): ActivityTreeItem[] => {
    const getChildren = () => createDocItems(docs);
    if (docs.length < 2) return getChildren();
    return [
      { id: `${id} ${groupId}`, label, iconPath: createIcon('ellipsis'), collapsibleState: Collapsed, getChildren },
    ];
  };
  const hasDocs = readDocs.length + unreadDocs.length > 0;
  return {
    id,
    label: createHighlightedLabel(formatDirectoryLabel(path), isRecent),
    // The heat bar uses lighter glyphs than the terminal: full blocks would dominate the names in a proportional font.
    description: joinParts(readDocs.length > 0 && formatHeatBar(heat, '▰', '▱'), countsText),
    ...createAccessibleLabel(joinParts(formatDirectoryLabel(path), hasDocs && `heat ${formatHeat(heat)}`, countsText)),
    // In some themes the editor draws no icon named `folder`, and then outdents the child items.
    iconPath: createIcon('folder-opened'),
    collapsibleState: hasDocs ? Expanded : undefined,
    getChildren: () => {
      if (coldFirst) return createDocItems([...unreadDocs, ...readDocs]);
      return [
        ...createDocItems(readDocs),
        ...createGroupItems('earlier', formatCollapsedDocCount(collapsedDocs.length), collapsedDocs),
        ...createGroupItems('unread', `${formatCount(unreadDocs.length)} unread`, unreadDocs),
      ];
    },
  };
}

function createDocItem(
  { path, heat, readCount, isRecent, isDeleted }: ActivityDoc,
  idPrefix: string,
  { getUri }: TreeItemContext,
): ActivityTreeItem {
  const isRead = readCount > 0;
  return {
    id: `${idPrefix} ${path}`,
    label: createHighlightedLabel(getBaseName(path), isRecent),
    description: isRead
      ? joinParts(
          `${formatHeatBar(heat, '▰', '▱')} ${formatHeat(heat)}`,
          `${formatCount(readCount)}×`,
          isDeleted && 'deleted',
        )
      : 'unread',
    ...createAccessibleLabel(
      joinParts(
        path,
        isRead ? `heat ${formatHeat(heat)} · ${formatPlural(readCount, 'read')}` : 'unread',
        isRecent && 'just read',
      ),
    ),
    iconPath: isRead
      ? createIcon(isRecent ? 'eye' : 'file', getHeatMarker(heat).color)
      : createIcon('circle-small', 'dogear.untouched'),
    command: isDeleted ? undefined : { command: 'vscode.open', title: 'Open', arguments: [getUri(path)] },
  };
}

function createHighlightedLabel(label: string, isRecent: boolean): vscode.TreeItemLabel {
  return { label, highlights: isRecent ? [[0, label.length]] : [] };
}

/** Sets `text` as the tooltip and accessibility label. Otherwise a screen reader reads each glyph of the heat bar. */
function createAccessibleLabel(text: string): ActivityTreeItem {
  return { tooltip: text, accessibilityInformation: { label: text } };
}
