/** Delays tasks, with at most one pending task for each key. */
export class TaskScheduler {
  private readonly pendingByKey = new Map<string, { timer: NodeJS.Timeout; delayMs: number }>();
  private isDisposed = false;

  /** `runTask` wraps the execution of each task, for example to report its errors. */
  constructor(private readonly runTask: (task: () => unknown) => unknown = (task) => task()) {}

  /**
   * Runs `task` after `delayMs`, unless a task with the same `key` and an equal or shorter delay is pending. Unlike
   * with `debounce`, a continuous stream of calls cannot postpone the task indefinitely.
   */
  coalesce(key: string, delayMs: number, task: () => unknown): void {
    if (delayMs < (this.pendingByKey.get(key)?.delayMs ?? Infinity)) this.debounce(key, delayMs, task);
  }

  /** Runs `task` after `delayMs`, replacing the pending task with the same `key`. */
  debounce(key: string, delayMs: number, task: () => unknown): void {
    if (this.isDisposed) return;
    this.cancel(key);
    const timer = setTimeout(() => {
      this.pendingByKey.delete(key);
      this.runTask(task);
    }, delayMs);
    this.pendingByKey.set(key, { timer, delayMs });
  }

  cancel(key: string): void {
    clearTimeout(this.pendingByKey.get(key)?.timer);
    this.pendingByKey.delete(key);
  }

  /** Cancels the pending tasks and ignores later ones. */
  dispose(): void {
    this.isDisposed = true;
    for (const key of this.pendingByKey.keys()) this.cancel(key);
  }
}
