import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { CLI_PATH, type Sandbox } from '../support/sandbox';

/** Set BENCH_SEED to generate workloads that were not used for tuning. */
export const SEED = Number(process.env.BENCH_SEED ?? 1);

/** Creates a seeded generator of pseudo-random numbers in [0, 1). */
export function createRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Returns a function that picks one of `items`. A `skew` above 1 favours the first items. */
export const createPicker =
  (random: () => number) =>
  <T>(items: T[], skew = 1): T =>
    items[Math.floor(random() ** skew * items.length)];

const SYLLABLES = 'ba ke di fo gu la me ni po ru sa te vi wo zu cha'.split(' ');

/** Returns a distinct synthetic word of at least three syllables for each integer `rank`. */
export const getSyntheticWord = (rank: number): string =>
  [...(rank + 256).toString(16)].map((digit) => SYLLABLES[parseInt(digit, 16)]).join('');

export function computePercentile(samples: number[], quantile: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * quantile))];
}

export async function measureMs(callback: () => unknown): Promise<number> {
  const start = performance.now();
  await callback();
  return performance.now() - start;
}

const USAGE_REPORTER_URL = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;

export interface TimingOptions {
  runCount?: number;
  /** Called before each run and excluded from the timing. */
  beforeRun?: () => void;
  input?: string;
}

/** Measures the median duration, the CPU time and the peak memory of a whole Node process. */
export function timeNode(
  sandbox: Sandbox,
  cwd: string,
  args: string[],
  { runCount = 3, beforeRun, input }: TimingOptions = {},
) {
  const runProcess = (nodeArgs: string[]) => {
    beforeRun?.();
    const start = performance.now();
    const result = spawnSync(process.execPath, nodeArgs, { cwd, env: sandbox.env, input, maxBuffer: 1 << 30 });
    if (result.status === null || result.status > 1) throw new Error(`${args.join(' ')} failed: ${result.stderr}`);
    return { ms: performance.now() - start, result };
  };
  const { result } = runProcess(['--import', USAGE_REPORTER_URL, ...args]);
  const durationsMs = Array.from({ length: runCount }, () => runProcess(args).ms);
  const getUsage = (name: string) => Number(new RegExp(`"${name}":(\\d+)`).exec(String(result.stderr))?.[1]);
  const megabytes = getUsage('maxRSS') / 1024;
  const cpuMs = (getUsage('userCPUTime') + getUsage('systemCPUTime')) / 1000;
  return { ms: computePercentile(durationsMs, 0.5), cpuMs, megabytes, stdout: String(result.stdout) };
}

export const timeCli = (sandbox: Sandbox, cwd: string, args: string[], options?: TimingOptions) =>
  timeNode(sandbox, cwd, [CLI_PATH, ...args], options);

/** Prints one metric. If `value` misses `target`, the test fails after the remaining metrics are printed. */
export function reportMetric(label: string, value: number, unit: string, target: { max?: number; min?: number } = {}) {
  const { max = Infinity, min = -Infinity } = target;
  const isTargetMet = value <= max && value >= min;
  const bound = target.max !== undefined ? `≤ ${max}` : target.min !== undefined ? `≥ ${min}` : '';
  const formattedValue = `${value.toFixed(value < 100 ? 1 : 0).padStart(8)} ${unit.padEnd(3)}`;
  process.stdout.write(`${label.padEnd(84)}${formattedValue} ${bound}${isTargetMet ? '' : '  MISSED'}\n`);
  expect.soft(isTargetMet, `${label}: ${value} ${unit}, target ${bound}`).toBe(true);
}
