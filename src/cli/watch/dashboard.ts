import type { Environment } from '../../core/config/app-paths';
import {
  getFirstTask,
  getLatestTask,
  getLiveActivity,
  getPromptPreview,
  getTaskActivity,
  listRecentSessions,
} from '../../core/engine/activity';
import { playDemoSession } from '../../core/engine/demo';
import { Engine, type EngineEvent } from '../../core/engine/engine';
import { notifyFilesChanged, watchProjects } from '../../core/engine/watch';
import type { ActivitySort } from '../../core/insights/activity/live-activity';
import type { TaskSelection } from '../../core/insights/activity/replay';
import { NO_SESSIONS_MESSAGE } from '../../core/usage/messages';
import { coalesceCalls } from '../../core/util/coalesce-calls';
import { createSerialQueue } from '../../core/util/serial-queue';
import { formatErrorMessage, UserError } from '../../core/util/errors';
import { showProgress } from '../shared/terminal';
import { renderFrame, type FrameContent, type FrameState } from './frame';
import { openScreen, type Screen } from './screen';
import { advanceAnimations } from './tree-lines';

const ANIMATION_STEP_MS = 140;
const SORT_BY_KEY: Record<string, ActivitySort> = { f: 'recent', h: 'hottest', c: 'coldest', n: 'name' };

export interface DashboardOptions {
  env: Environment;
  now: () => number;
  directory: string;
  isDemo?: boolean;
  /** Replays the latest session whose id starts with this prefix, which may be empty. */
  replaySessionPrefix?: string;
}

/** The controller of `dogear watch`. Timers run only during an animation or a replay, and until a flag expires. */
export class Dashboard {
  private readonly engine: Engine;
  /** Serialises loads and key presses, so that each key applies to the result of the previous one. */
  private readonly enqueue = createSerialQueue();
  private readonly exitRequest = Promise.withResolvers<void>();
  private readonly readCountsByPath = new Map<string, number>();
  private readonly state: Omit<FrameState, 'content'> = { projectName: '', animations: [], scrollOffset: 0 };
  private content: FrameContent | undefined;
  private sort: ActivitySort = 'recent';
  /** Undefined in the live overview. */
  private selection: TaskSelection | undefined;
  private screen: Screen | undefined;
  /** The engine's latest background failure, which is displayed until the next key press. */
  private failureMessage: string | undefined;
  private isReloadingDocs = false;
  private loadTimer: NodeJS.Timeout | undefined;
  private animationTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: DashboardOptions) {
    this.engine = new Engine({ env: options.env, now: options.now, onEvent: (event) => this.handleEvent(event) });
  }

  /** Resolves when the user quits. If the first load fails, rejects before it changes the terminal. */
  async run(): Promise<void> {
    const { engine, options, exitRequest } = this;
    try {
      this.state.projectName = engine.openProject(options.directory).project.name;
      await watchProjects(engine, [options.directory]);
      if (options.replaySessionPrefix !== undefined) await this.selectReplay(options.replaySessionPrefix);
      await this.enqueue(() => this.loadContent());
      this.screen = openScreen({
        onKey: (name) => (name === 'q' ? exitRequest.resolve() : void this.update(() => this.handleKey(name))),
        onResize: () => this.draw(),
        onInterrupt: () => exitRequest.resolve(),
      });
      this.draw();
      if (options.isDemo) playDemoSession(engine, options.directory).catch(exitRequest.reject);
      await exitRequest.promise;
    } finally {
      this.screen?.close();
      this.screen = undefined;
      await this.enqueue(() => engine.close());
      clearTimeout(this.loadTimer);
      clearTimeout(this.animationTimer);
    }
  }

  private handleEvent(event: EngineEvent): void {
    if (event.kind === 'progress' && !this.content) showProgress(event.task, event.done, event.total);
    if (event.kind === 'project' && !this.isReloadingDocs) void this.reloadProject();
    if (event.kind !== 'failure') return;
    this.failureMessage = event.message;
    this.draw();
  }

  /** The engine watches logs but not docs, so the docs are listed again after each change to the project's events. */
  private readonly reloadProject = coalesceCalls(() =>
    this.update(async () => {
      this.isReloadingDocs = true;
      try {
        notifyFilesChanged(this.engine, this.options.directory);
      } finally {
        this.isReloadingDocs = false;
      }
      await this.loadContent();
    }),
  );

  /** Queues `action`, then redraws. An error is displayed until the next update. */
  private update(action: () => Promise<void>): Promise<void> {
    return this.enqueue(async () => {
      if (!this.screen) return;
      this.state.warning = undefined;
      await action().catch((error) => (this.state.warning = formatErrorMessage(error)));
      this.draw();
    });
  }

  private async selectReplay(sessionPrefix: string): Promise<void> {
    const { directory } = this.options;
    const session = (await listRecentSessions(this.engine, directory)).find(({ id }) => id.startsWith(sessionPrefix));
    const task = session && (await getFirstTask(this.engine, directory, session.id));
    if (!task)
      throw new UserError(sessionPrefix ? `No recent session id starts with "${sessionPrefix}".` : NO_SESSIONS_MESSAGE);
    this.selection = { task, eventLimit: 0 };
  }

  private async handleKey(name: string): Promise<void> {
    const { content, state } = this;
    this.failureMessage = undefined;
    if (name === 'up' || name === 'down') {
      state.scrollOffset += name === 'up' ? -1 : 1;
      return;
    }
    if (name === 'left' || name === 'right') {
      const adjacentTask = content?.kind === 'task' && content.task[name === 'left' ? 'previous' : 'next'];
      const isLeavingOverview = content?.kind === 'live' && name === 'left';
      const task = isLeavingOverview ? await getLatestTask(this.engine, this.options.directory) : adjacentTask;
      if (!task) return;
      this.selection = { task };
    } else if (name === 'a' || name in SORT_BY_KEY) {
      this.sort = SORT_BY_KEY[name] ?? this.sort;
      this.selection = undefined;
    } else return;
    state.scrollOffset = 0;
    state.animations = [];
    await this.loadContent();
  }

  private async loadContent(): Promise<void> {
    const { engine, selection, sort } = this;
    const { directory } = this.options;
    const task = selection && (await getTaskActivity(engine, directory, selection.task, selection.eventLimit));
    if (task) {
      const preview = await getPromptPreview(engine, directory, selection.task);
      this.content = { kind: 'task', task, preview };
    } else {
      this.selection = undefined;
      this.content = { kind: 'live', overview: await getLiveActivity(engine, directory, sort), sort };
    }
    const { directories } = this.content.kind === 'task' ? this.content.task : this.content.overview;
    for (const { path, readCount, isRecent } of directories.flatMap(({ readDocs }) => readDocs)) {
      if (isRecent && (task || readCount !== this.readCountsByPath.get(path)))
        this.state.animations.push({ path, step: 0 });
      if (!task) this.readCountsByPath.set(path, readCount);
    }
    this.scheduleLoad(this.content);
  }

  /** Schedules the load that needs no change event: the expiry of a flag, or the next step of a replay. */
  private scheduleLoad(content: FrameContent): void {
    const { selection } = this;
    clearTimeout(this.loadTimer);
    const replayStep = content.kind === 'task' ? content.task.nextReplayStep : undefined;
    const delayMs = content.kind === 'live' ? content.overview.expiresInMs : replayStep?.delayMs;
    if (delayMs === undefined) return;
    const loadNextContent = async () => {
      if (this.selection !== selection) return;
      this.selection = replayStep?.selection;
      await this.loadContent();
    };
    this.loadTimer = setTimeout(() => void this.update(loadNextContent), delayMs);
  }

  private draw(): void {
    const { screen, content, state } = this;
    if (!screen || !content) return;
    const { columns, rows } = process.stdout;
    // A pseudo-terminal whose size was never set reports 0.
    const viewport = { columnCount: columns || 80, rowCount: rows || 24, isColourEnabled: !process.env.NO_COLOR };
    const warning = state.warning ?? this.failureMessage;
    const { lines, scrollOffset } = renderFrame({ ...state, content, warning }, viewport);
    state.scrollOffset = scrollOffset;
    screen.draw(lines);
    if (state.animations.length === 0) return;
    this.animationTimer ??= setTimeout(() => {
      this.animationTimer = undefined;
      state.animations = advanceAnimations(state.animations);
      this.draw();
    }, ANIMATION_STEP_MS);
  }
}
