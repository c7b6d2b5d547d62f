import { setImmediate } from 'node:timers/promises';
import { getMonotonicTime } from './time';

// The first reports are frequent, so that a partial result appears early. Each one reopens a client's database.
const MIN_INTERVAL_MS = 100;
const MAX_INTERVAL_MS = 500;
const INTERVAL_GROWTH_FACTOR = 1.1;

export interface ImportProgress {
  task: string;
  done: number;
  total: number;
}

/** Reports the progress of a long import, and lets other calls run meanwhile. A short import reports nothing. */
export class ProgressReporter {
  private lastReportTime = getMonotonicTime();
  private intervalMs = MIN_INTERVAL_MS;
  private lastProgress: ImportProgress | undefined;

  constructor(private readonly onProgress: (progress: ImportProgress) => void = () => {}) {}

  /** Call it between units of work, while the shared state is consistent: it may yield to the event loop. */
  async report(task: string, done: number, total: number): Promise<void> {
    if (getMonotonicTime() - this.lastReportTime < this.intervalMs) return;
    this.intervalMs = Math.min(this.intervalMs * INTERVAL_GROWTH_FACTOR, MAX_INTERVAL_MS);
    this.onProgress((this.lastProgress = { task, done, total }));
    await setImmediate();
    this.lastReportTime = getMonotonicTime();
  }

  /** Ends the reports with one in which `done` equals `total`. */
  finish(): void {
    if (this.lastProgress) this.onProgress({ ...this.lastProgress, done: this.lastProgress.total });
  }
}
