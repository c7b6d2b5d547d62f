import { setTimeout } from 'node:timers/promises';
import { beforeAll, test } from 'vitest';
import { EditorDriver } from '../e2e/support/editor';
import { setup } from '../e2e/support/global-setup';
import { TranscriptBuilder } from '../support/transcript-builder';
import { reportMetric, SEED } from './measure';
import { createIndexedHome } from './workloads/indexed-home';

const PROJECT_COUNT = 10;
const TOAST_SELECTOR = '.notification-toast';
const QUICK_PICK_SELECTOR = '.quick-input-widget';
const ROW_SELECTOR = '.pane .monaco-list-row';

interface CommandStep {
  /** The command's title in the command palette. */
  command: string;
  /** Answers the command's prompts. Timing then starts at the last answer. */
  answerPrompts?: (editor: EditorDriver) => Promise<void>;
  /** A selector, and the text that its element contains once the result is displayed. */
  expectedResult: [string, string];
}

/** Each step runs once, in this order, with a source file open. */
const STEPS: CommandStep[] = [
  { command: 'Docs for This File', expectedResult: [QUICK_PICK_SELECTOR, 'about src/refund.ts'] },
  { command: 'Scan Docs for Triggers', expectedResult: [TOAST_SELECTOR, 'Scanned'] },
  { command: 'Rebuild Recall Index', expectedResult: [TOAST_SELECTOR, 'Built recall index'] },
  { command: 'Look Up Term', expectedResult: [QUICK_PICK_SELECTOR, 'docs/'] },
  { command: 'Copy Vocabulary', expectedResult: [QUICK_PICK_SELECTOR, 'speech-to-text'] },
  { command: 'Index Projects', expectedResult: [QUICK_PICK_SELECTOR, 'active · '] },
  { command: 'Focus on Live Activity View', expectedResult: [ROW_SELECTOR, 'sessions'] },
  { command: 'Previous Task', expectedResult: [ROW_SELECTOR, '#'] },
  {
    command: 'Remember…',
    answerPrompts: async (editor) => {
      await editor.selectQuickPickItem('A choice that was made');
      for (const prompt of ['Sum it up', 'Why?', 'Which files']) {
        await editor.page.locator(QUICK_PICK_SELECTOR, { hasText: prompt }).waitFor();
        await editor.submitInput('Refunds are retried');
      }
    },
    expectedResult: [TOAST_SELECTOR, 'Remembered as'],
  },
  { command: 'Run Doctor', expectedResult: ['.editor-instance .view-lines', 'shop'] },
  {
    command: 'Forget This Project…',
    answerPrompts: (editor) => editor.clickButton('Forget'),
    expectedResult: ['.monaco-dialog-box', 'Dogear forgot'],
  },
];

beforeAll(setup);

/** Measures the time from the last click or key press to the result. Both timestamps are taken inside the page. */
async function timeCommand(
  editor: EditorDriver,
  { command, answerPrompts, expectedResult }: CommandStep,
): Promise<number> {
  const timerHandle = await editor.page.evaluateHandle(([selector, text]) => {
    let lastInputTimestamp = NaN;
    for (const type of ['click', 'keydown'])
      addEventListener(type, (event) => (lastInputTimestamp = event.timeStamp), true);
    const isResult = (element: Element) => element.checkVisibility() && element.textContent!.includes(text);
    const measureElapsedMs = async () => {
      while (![...document.querySelectorAll(selector)].some(isResult))
        await new Promise((resolve) => window.setTimeout(resolve, 5));
      return performance.now() - lastInputTimestamp;
    };
    return { elapsedMsPromise: measureElapsedMs() };
  }, expectedResult);
  await editor.runCommand(`Dogear: ${command}`);
  await answerPrompts?.(editor);
  return timerHandle.evaluate(({ elapsedMsPromise }) => elapsedMsPromise);
}

async function timeAllCommands(scale: number): Promise<number[]> {
  const { sandbox, root } = createIndexedHome(scale, SEED);
  sandbox.writeFiles(root, {
    'src/refund.ts': '',
    'docs/refunds.md': '# Refunds\n\n`src/refund.ts` writes to PostgreSQL.\n',
  });
  for (let index = 0; index < PROJECT_COUNT * scale; index++) {
    new TranscriptBuilder(sandbox, sandbox.createRepository({ 'README.md': '# App\n' }, `code/app-${index}`))
      .addPrompt('Go')
      .addRead('README.md');
  }
  // Disable the built-in Git extension, which would otherwise be included in the timings.
  const editor = await EditorDriver.start(sandbox, root, { settings: { 'git.enabled': false } });
  try {
    await editor.getStatusBarItem().filter({ hasText: 'consulted' }).waitFor();
    await editor.openFile('src/refund.ts');
    const durationsMs = [];
    for (const step of STEPS) {
      await editor.runCommand('Notifications: Clear All Notifications');
      await setTimeout(2000);
      durationsMs.push(await timeCommand(editor, step));
      await editor.page.keyboard.press('Escape');
    }
    return durationsMs;
  } finally {
    await editor.stop();
  }
}

test('editor commands without a dedicated benchmark, at two input sizes', async () => {
  const [baselineDurationsMs, scaledDurationsMs] = [await timeAllCommands(1), await timeAllCommands(10)];
  STEPS.forEach(({ command }, index) => {
    reportMetric(`Dogear: ${command}`, baselineDurationsMs[index], 'ms');
    reportMetric('  with ten times the input', scaledDurationsMs[index], 'ms', {
      max: Math.ceil(12 * baselineDurationsMs[index]),
    });
  });
});
