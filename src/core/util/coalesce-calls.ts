/**
 * Returns a function that runs `task` without overlap. All calls made during a run share one further run after it, so
 * no caller gets a stale result.
 */
export function coalesceCalls(task: () => Promise<void>): () => Promise<void> {
  let lastRun: Promise<unknown> = Promise.resolve();
  let queuedRun: Promise<void> | undefined;
  const runTask = () => {
    queuedRun = undefined;
    return task();
  };
  return () => (queuedRun ??= lastRun = lastRun.then(runTask, runTask));
}
