import { basename } from 'node:path';
import {
  applyPatch,
  deserializePatch,
  type SerializedStatusPatch,
  type StatusPatch,
  type VersionedStatus,
} from '../../core/engine/services/status-patch';
import type { StatusReport } from '../../core/engine/status';
import type { DocStatus } from '../../core/insights/status';
import { coalesceCalls } from '../../core/util/coalesce-calls';
import { formatErrorMessage } from '../../core/util/errors';
import type { ImportProgress } from '../../core/util/progress-reporter';
import type { EngineApi } from '../rpc/worker-protocol';

/** Each partial status takes time from the import, so the interval between two of them doubles from this value. */
const INITIAL_PARTIAL_INTERVAL_MS = 250;
/** A shorter import does not replace a complete status with its progress. */
const PROGRESS_DELAY_MS = 1000;

export interface ProjectListener {
  onChange(project: WorkspaceProject): void;
  /** Called once for consecutive failures with the same message. */
  onFailure(error: unknown): void;
}

/** A project that is open in this window, with its status. */
export class WorkspaceProject {
  /** The name of the checkout's directory, with a suffix such as `app (work)` if another project has that name. */
  name: string;
  /** The cached status or else a partial one, until the engine responds. `undefined` after a failed request. */
  status: StatusReport | undefined;
  /** The error message of the last request, if it failed. */
  errorMessage: string | undefined;
  /** Whether the last request failed because the user excluded the project, which is not a fault. */
  isExcluded = false;
  /** Set while a long import is running. */
  importProgress: ImportProgress | undefined;
  readonly refresh = coalesceCalls(() => this.fetchStatus());
  private importStartTime: number | undefined;
  private nextPartialStatusTime = 0;
  private partialIntervalMs = INITIAL_PARTIAL_INTERVAL_MS;
  private receivedStatus: VersionedStatus | undefined;
  /** Each doc's index in `status.docs`. A new read does not change the indexes. */
  private readonly docIndexByPath = new Map<string, number>();

  /** `root` is the project's real path, which the engine's functions take as an argument. */
  constructor(
    readonly root: string,
    private readonly engine: EngineApi,
    private readonly listener: ProjectListener,
  ) {
    this.name = basename(root) || root;
    void this.showProvisionalStatus(engine.getCachedStatus(root));
  }

  /** Returns the status row of the doc at the project-relative `path`. */
  getDocRow(path: string): DocStatus | undefined {
    const index = this.docIndexByPath.get(path);
    return index === undefined ? undefined : this.status?.docs[index];
  }

  /** Records `progress`, and requests a partial status if there is no complete one to display. */
  updateImportProgress(progress: ImportProgress): void {
    if (progress.done === progress.total) return (this.importProgress = this.importStartTime = undefined);
    const now = performance.now();
    this.importStartTime ??= now;
    if (!this.hasCompleteStatus() || now - this.importStartTime > PROGRESS_DELAY_MS) this.importProgress = progress;
    if (this.hasCompleteStatus() || now < this.nextPartialStatusTime) return;
    this.nextPartialStatusTime = now + this.partialIntervalMs;
    this.partialIntervalMs *= 2;
    void this.showProvisionalStatus(this.engine.getPartialStatus(this.root));
  }

  private hasCompleteStatus(): boolean {
    return this.status !== undefined && !this.status.isPartial;
  }

  private async showProvisionalStatus(response: Promise<SerializedStatusPatch | undefined>): Promise<void> {
    // Ignore errors here: the request for the current status reports them.
    const serializedPatch = await response.catch(() => undefined);
    const patch = serializedPatch && (await deserializePatch(serializedPatch));
    if (!patch || this.hasCompleteStatus() || this.errorMessage) return;
    this.setStatus(applyPatch(undefined, patch).status, patch);
    this.listener.onChange(this);
  }

  private async fetchStatus(): Promise<void> {
    try {
      const patch = await deserializePatch(await this.engine.getStatusPatch(this.root, this.receivedStatus?.version));
      this.receivedStatus = applyPatch(this.receivedStatus, patch);
      this.setStatus(this.receivedStatus.status, patch);
    } catch (error) {
      this.isExcluded = await this.engine.isExcludedProject(this.root).catch(() => false);
      if (!this.isExcluded && this.errorMessage !== formatErrorMessage(error)) this.listener.onFailure(error);
      this.status = this.importProgress = undefined;
      this.errorMessage = formatErrorMessage(error);
    }
    this.listener.onChange(this);
  }

  private setStatus(status: StatusReport, { docCount, changedDocs }: StatusPatch): void {
    this.status = status;
    this.errorMessage = undefined;
    this.isExcluded = false;
    const areIndexesUnchanged = changedDocs.every(([index, { path }]) => this.docIndexByPath.get(path) === index);
    if (areIndexesUnchanged && docCount === this.docIndexByPath.size) return;
    this.docIndexByPath.clear();
    status.docs.forEach(({ path }, index) => this.docIndexByPath.set(path, index));
  }
}
