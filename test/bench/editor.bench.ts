import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { EditorDriver } from '../e2e/support/editor';
import { setup } from '../e2e/support/global-setup';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { computePercentile, measureMs, reportMetric, SEED } from './measure';
import { generateDocsTree } from './workloads/docs';
import { writeHistory } from './workloads/history';
import { writeTranscripts } from './workloads/transcripts';

const APPEND_COUNT = 20;
const REOPEN_COUNT = 5;

/**
 * A second extension that records when Dogear became active and how long the shared extension host thread was blocked.
 * Loading and activation are each measured from VS Code's performance mark to the next mark. The duration that VS Code
 * reports also includes loading the extensions that start together with Dogear.
 */
const PROBE_EXTENSION_FILES = {
  'package.json': JSON.stringify({
    name: 'probe',
    publisher: 'bench',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'probe.cjs',
    activationEvents: ['*'],
  }),
  'probe.cjs': `exports.activate = () => {
    const appendSample = (sample) => require('fs').appendFileSync(__dirname + '/samples', JSON.stringify(sample) + '\\n');
    const measurePhase = (phase) => {
      const marks = MonacoPerformanceMarks.getMarks();
      const start = marks.findIndex(({ name }) => name === 'code/extHost/will' + phase + '/dogear.dogear');
      return marks[start + 1].startTime - marks[start].startTime;
    };
    let last = Date.now(), isActive = false;
    setInterval(() => {
      const timestamp = Date.now();
      if (isActive && timestamp - last > 5) appendSample({ timestamp, blockedMs: timestamp - last });
      if (!isActive && (isActive = require('vscode').extensions.getExtension('dogear.dogear').isActive))
        appendSample({ timestamp, activationMs: measurePhase('LoadExtensionCode') + measurePhase('ActivateExtension') });
      last = timestamp;
    }, 2);
  };`,
};

beforeAll(setup);

/**
 * Waits until the text or ARIA label of `target` matches `pattern`, and returns the timestamp taken inside the page.
 */
function waitForMatchTimestamp(target: Locator, pattern: string): Promise<number> {
  return target.evaluate(async (element, source) => {
    const regex = new RegExp(source);
    while (!regex.test(`${element.ariaLabel} ${element.textContent}`))
      await new Promise((resolve) => window.setTimeout(resolve, 2));
    return Date.now();
  }, pattern);
}

/** Polls at a short interval, because the interval of `waitFor` grows to 500 ms. */
function measureUntilVisible(target: Locator): Promise<number> {
  return measureMs(() => expect.poll(() => target.first().isVisible(), { interval: 20 }).toBe(true));
}

const waitForCompleteImport = (editor: EditorDriver) =>
  expect.poll(() => editor.getStatusBarItem().innerText(), { timeout: 300_000 }).toContain('consulted');

test('the editor with 2 GB of transcripts that it has never seen', async () => {
  const sandbox = new Sandbox();
  const { files } = generateDocsTree(200, SEED);
  const root = sandbox.createRepository(files);
  writeTranscripts(sandbox, root, files, 2000, SEED);
  const probeDirectory = sandbox.writeFiles('probe', PROBE_EXTENSION_FILES);
  const editor = await EditorDriver.start(sandbox, undefined, { settings: { 'git.enabled': false } });
  onTestFinished(() => editor.stop());
  await editor.openWorkspace(root, probeDirectory);
  const badgeTimestamp = await waitForMatchTimestamp(editor.explorer.getLabel('docs'), 'Heat');
  const activation = JSON.parse(readFileSync(join(probeDirectory, 'samples'), 'utf8').split('\n')[0]);
  reportMetric('activation to first badge, cold cache (2 GB of logs)', badgeTimestamp - activation.timestamp, 'ms', {
    max: 1500,
  });
  await waitForCompleteImport(editor);
  reportMetric('  to the end of the import', Date.now() - activation.timestamp, 'ms');
});

test.each([
  { docs: 1000, events: 100_000 },
  { docs: 2000, events: 1_000_000 },
  { docs: 10_000, events: 1_000_000 },
])('the editor with $docs docs and $events events', async ({ docs, events }) => {
  const sandbox = new Sandbox();
  const { files, paths } = generateDocsTree(docs, SEED);
  const appendedPaths = Array.from({ length: APPEND_COUNT }, (_, index) => `fresh-${index}.md`);
  const pathsReadWhileClosed = Array.from({ length: REOPEN_COUNT }, (_, index) => `away-${index}.md`);
  const unreadFiles = Object.fromEntries(
    [...appendedPaths, ...pathsReadWhileClosed].map((path) => [path, '# Fresh\n']),
  );
  const root = sandbox.createRepository({ ...files, ...unreadFiles, '.gitignore': '.trigger-tree\n' });
  writeHistory(root, paths, { events, seed: SEED, end: Date.now() - 3_600_000 });

  const probeDirectory = sandbox.writeFiles('probe', PROBE_EXTENSION_FILES);
  const readSamples = (): { timestamp: number; blockedMs?: number; activationMs?: number }[] =>
    JSON.parse(`[${readFileSync(join(probeDirectory, 'samples'), 'utf8').trim().replaceAll('\n', ',')}]`);
  // Disable the built-in Git extension, which would otherwise be included in the timings.
  const editor = await EditorDriver.start(sandbox, undefined, { settings: { 'git.enabled': false } });
  onTestFinished(() => editor.stop());
  const workloadLabel = `${docs} docs, ${events} events`;

  /**
   * Measures the time from activation to the first badge, and to the badge of `newlyReadPath`, which was read after the
   * previous window closed.
   */
  const openAndMeasure = async (newlyReadPath = 'docs') => {
    writeFileSync(join(probeDirectory, 'samples'), '');
    await editor.openWorkspace(root, probeDirectory);
    const badgeTimestamps = await Promise.all(
      ['docs', newlyReadPath].map((path) => waitForMatchTimestamp(editor.explorer.getLabel(path), 'Heat')),
    );
    const [firstBadgeMs, newBadgeMs] = badgeTimestamps.map((timestamp) => timestamp - readSamples()[0].timestamp);
    await setTimeout(2000);
    return { firstBadgeMs, newBadgeMs, maxBlockedMs: getMaxBlockedMs(0), activationMs: readSamples()[0].activationMs! };
  };
  const getMaxBlockedMs = (startTimestamp: number) =>
    Math.max(0, ...readSamples().map(({ timestamp, blockedMs = 0 }) => (timestamp > startTimestamp ? blockedMs : 0)));

  reportMetric(
    `activation to first badge, cold cache (${workloadLabel})`,
    (await openAndMeasure()).firstBadgeMs,
    'ms',
    { max: 1500 },
  );
  await waitForCompleteImport(editor);
  const measurements: Awaited<ReturnType<typeof openAndMeasure>>[] = [];
  for (const path of pathsReadWhileClosed) {
    await editor.openWorkspace(undefined);
    await setTimeout(3000);
    new TranscriptBuilder(sandbox, root, Date.now() - 1_800_000).addPrompt('Go').addRead(path);
    measurements.push(await openAndMeasure(path));
  }
  const computeMedian = (metric: keyof (typeof measurements)[0]) =>
    computePercentile(
      measurements.map((measurement) => measurement[metric]),
      0.5,
    );
  reportMetric(`activation to first badge, warm cache (${workloadLabel})`, computeMedian('firstBadgeMs'), 'ms', {
    max: 500,
  });
  reportMetric('  to the badge of a doc that was read in between', computeMedian('newBadgeMs'), 'ms');
  reportMetric(`loading and activation (${workloadLabel})`, computeMedian('activationMs'), 'ms', { max: 30 });
  reportMetric(
    `max extension host blocking time after activation (${workloadLabel})`,
    computeMedian('maxBlockedMs'),
    'ms',
    {
      max: 50,
    },
  );

  const session = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead(paths[0]);
  await expect.poll(() => editor.getStatusBarItem().innerText()).toContain('1 doc consulted');
  await setTimeout(3000);
  const appendStartTimestamp = Date.now();
  const [badgeLatenciesMs, counterLatenciesMs]: number[][] = [[], []];
  for (const [index, path] of appendedPaths.entries()) {
    const badgeTimestampPromise = waitForMatchTimestamp(editor.explorer.getLabel(path), 'Heat');
    const counterTimestampPromise = waitForMatchTimestamp(editor.getStatusBarItem(), ` ${index + 2} docs`);
    await setTimeout(500);
    const appendTimestamp = Date.now();
    session.addRead(path);
    badgeLatenciesMs.push((await badgeTimestampPromise) - appendTimestamp);
    counterLatenciesMs.push((await counterTimestampPromise) - appendTimestamp);
  }
  reportMetric(`appended line to badge, p95 (${workloadLabel})`, computePercentile(badgeLatenciesMs, 0.94), 'ms', {
    max: 150,
  });
  reportMetric(`appended line to counter, p95 (${workloadLabel})`, computePercentile(counterLatenciesMs, 0.94), 'ms', {
    max: 150,
  });

  reportMetric(
    `max extension host blocking time while appending (${workloadLabel})`,
    getMaxBlockedMs(appendStartTimestamp),
    'ms',
    {
      max: 50,
    },
  );

  const getTarget = (max: number) => (docs === 1000 ? { max } : {});
  // The first Markdown file also activates the editor's own Markdown extension, on the same thread as Dogear.
  for (const [index, ordinal] of ['first', 'second'].entries()) {
    const startTimestamp = Date.now();
    await editor.explorer.getLabel(appendedPaths[index]).click();
    const [textMs, codeLensMs] = await Promise.all([
      measureUntilVisible(editor.page.locator('.view-line', { hasText: 'Fresh' })),
      measureUntilVisible(editor.page.locator('.codelens-decoration', { hasText: 'read' })),
    ]);
    reportMetric(`a ${ordinal} doc opened to its lens shown (${workloadLabel})`, codeLensMs, 'ms', getTarget(300));
    reportMetric('  to its text shown, which does not involve Dogear', textMs, 'ms');
    reportMetric('  max extension host blocking time', getMaxBlockedMs(startTimestamp), 'ms');
    await editor.page.locator('.tab.active .codicon-close').click();
    await editor.page.locator('.codelens-decoration').first().waitFor({ state: 'hidden' });
    await setTimeout(3000);
  }
  await editor.getStatusBarItem().click();
  const [pageMs, panelMs] = await Promise.all([
    measureUntilVisible(editor.panel.locator('main > *')),
    measureUntilVisible(editor.panel.getByRole('region', { name: 'Health', exact: true })),
  ]);
  reportMetric(`a click to the insights panel painted (${workloadLabel})`, panelMs, 'ms', getTarget(700));
  reportMetric('  to its page loaded', pageMs, 'ms');
});
