import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { TaskScheduler } from '../../../src/core/util/task-scheduler';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Calls `method` with each delay, 10 ms apart, and returns the times at which the task ran. */
function getRunTimes(method: 'coalesce' | 'debounce', delaysMs: number[]): number[] {
  const scheduler = new TaskScheduler();
  const startTime = Date.now();
  const runTimes: number[] = [];
  for (const delayMs of delaysMs) {
    scheduler[method]('key', delayMs, () => runTimes.push(Date.now() - startTime));
    vi.advanceTimersByTime(10);
  }
  vi.runAllTimers();
  return runTimes;
}

test('coalesce does not postpone a pending task', () => {
  expect(getRunTimes('coalesce', [25, 25, 25, 25])).toEqual([25, 55]);
});

test('coalesce replaces a pending task that has a longer delay', () => {
  expect(getRunTimes('coalesce', [100, 25, 100])).toEqual([35]);
});

test('debounce runs only the last task', () => {
  expect(getRunTimes('debounce', [25, 25, 25, 25])).toEqual([55]);
});

test('keys are independent, and no task runs after dispose', () => {
  const scheduler = new TaskScheduler();
  const completedKeys: string[] = [];
  const scheduleTask = (key: string, delayMs: number) =>
    scheduler.coalesce(key, delayMs, () => completedKeys.push(key));
  for (const key of ['first', 'cancelled', 'second']) scheduleTask(key, 10);
  scheduleTask('pending', 20);
  scheduler.cancel('cancelled');
  vi.advanceTimersByTime(10);
  scheduler.dispose();
  scheduleTask('late', 10);
  vi.runAllTimers();
  expect(completedKeys).toEqual(['first', 'second']);
});
