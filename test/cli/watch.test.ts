import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import getStringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { renderFrame, type FrameState } from '../../src/cli/watch/frame';
import { advanceAnimations, isHighlighted } from '../../src/cli/watch/tree-lines';
import type { LiveOverview } from '../../src/core/engine/activity';
import { getParentDirectory } from '../../src/core/fs/paths';
import { createActivityDirectory } from '../../src/core/insights/activity/live-activity';
import { CLI_PATH, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

function renderDocs(paths: string[], columnCount: number, isColourEnabled = false, state: Partial<FrameState> = {}) {
  const readDocs = paths.map((path) => ({ path, heat: 3, readCount: 12, isRecent: false, isDeleted: false }));
  const overview = {
    totals: { reads: 12, searches: 2, skillUses: 0, sessions: 1 },
    runningSessions: [],
    violations: [],
    directories: [{ ...createActivityDirectory(getParentDirectory(paths[0]!)), searchCount: 2, readDocs }],
    collapsed: { directoryCount: 0, docCount: 0 },
  } as unknown as LiveOverview;
  return renderFrame(
    {
      projectName: 'shop',
      content: { kind: 'live', overview, sort: 'recent' },
      animations: [],
      scrollOffset: 0,
      ...state,
    },
    { columnCount, rowCount: 12, isColourEnabled },
  ).lines;
}

describe('renderFrame', () => {
  const paths = ['docs/a.md', `docs/${'設計'.repeat(60)}.md`, 'docs/👩‍💻 cafe\u0301.md'];

  test.each([80, 160])('aligns heat bars with the right edge at %i columns, with wide characters', (columnCount) => {
    const docLines = renderDocs(paths, columnCount).filter((line) => line.endsWith('3.0    12×'));
    expect(docLines.map((line) => getStringWidth(line))).toEqual([columnCount, columnCount, columnCount]);
    expect(docLines[1]).toMatch(/[設計]… +█/);
  });

  test('places heat bars near short names in a wide terminal', () => {
    expect(renderDocs(['docs/a.md'], 160).find((line) => line.includes('a.md'))).toHaveLength(80);
  });

  test.each([1, 10, 30, 80, 160])('fits a viewport of %i columns', (columnCount) => {
    const lines = renderDocs(paths, columnCount, true);
    expect(lines).toHaveLength(12);
    expect(Math.max(...lines.map((line) => getStringWidth(line)))).toBeLessThanOrEqual(columnCount);
  });

  test('replaces control characters', () => {
    const text = renderDocs(['d\x1b[2J/a\n\t\x9b\u202e.md'], 80, false, { warning: 'b\x07' }).join('');
    expect(text).toContain('a����.md');
    expect(text).not.toMatch(/\p{Cc}/u);
  });

  test('has the same text without colour, and still marks a read', () => {
    const state = { animations: [{ path: 'docs/a.md', step: 0 }] };
    const colourLines = renderDocs(paths, 80, true, state);
    expect(colourLines.join('')).toContain('\x1b[7ma.md');
    expect(renderDocs(paths, 80, false, state)).toEqual(colourLines.map((line) => stripVTControlCharacters(line)));
    expect(renderDocs(paths, 80, false, state).join('')).toContain('● ├─ a.md');
  });

  test('clamps scrollOffset to the last line', () => {
    const manyPaths = Array.from({ length: 30 }, (_, index) => `docs/${index}.md`);
    expect(renderDocs(manyPaths, 80).join('')).toContain('↓ 24 more');
    expect(renderDocs(manyPaths, 80, false, { scrollOffset: 99 }).join('')).toMatch(/└─ 29\.md.*↑ 24 more/);
  });
});

test('a read highlights its doc, then each ancestor directory, and ends', () => {
  const frames: string[][] = [];
  for (let animations = [{ path: 'a/b.md', step: 0 }]; animations.length; animations = advanceAnimations(animations))
    frames.push(['a/b.md', 'a/b', 'a', 'c', ''].filter((path) => isHighlighted(path, animations)));
  expect(frames).toEqual([['a/b.md'], ['a/b.md', 'a'], ['a/b.md', 'a', ''], ['a', ''], ['']]);
});

test('rejects stdout that is not a terminal', () => {
  const sandbox = new Sandbox();
  expect(sandbox.runCli(sandbox.home, ['watch'])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('watch needs a terminal'),
  });
});

describe.runIf(process.platform === 'linux')('in a pseudo-terminal', { timeout: 60_000 }, () => {
  function startWatch(args: string) {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({
      'CLAUDE.md': '- Never run `npm`.\n',
      'docs/a.md': '# A\n',
      'docs/b.md': '# B\n',
    });
    const transcript = new TranscriptBuilder(sandbox, root).setTime(Date.now() - 60_000);
    transcript.addPrompt('First').addRead('docs/a.md').addPrompt('Second');
    const command = `stty cols 80 rows 24; stty -g; sh -c 'echo pid=$$; exec "$NODE" "$CLI" watch ${args}'; echo code=$?; stty -g`;
    const env = { ...sandbox.env, TERM: 'xterm', NO_COLOR: '1', NODE: process.execPath, CLI: CLI_PATH };
    const child = spawn('script', ['-qec', command, '/dev/null'], { cwd: root, env });
    onTestFinished(() => void child.kill());
    const closeEvent = once(child, 'close');
    let output = '';
    let offset = 0;
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
    return {
      sandbox,
      root,
      transcript,
      getPid: () => Number(/pid=(\d+)/.exec(output)![1]),
      sendKeys(keys: string) {
        offset = output.length;
        child.stdin.write(keys);
      },
      waitForOutput: (text: string) => expect.poll(() => output.slice(offset), { timeout: 20_000 }).toContain(text),
      async expectRestoredTerminal() {
        await closeEvent;
        const terminalSettings = output.split('\r\n')[0];
        expect(output).toContain('\x1b[?1049h');
        expect(output).toContain(`\x1b[?7h\x1b[?25h\x1b[?1049lcode=0\r\n${terminalSettings}\r\n`);
        expect(output.split('\x1b').filter((sequence) => /^\[[\d;]*m/.test(sequence))).toEqual([]);
      },
    };
  }

  test('shows reads and violations as they are logged, handles keys, and restores the terminal', async () => {
    const { sandbox, root, transcript, sendKeys, waitForOutput, expectRestoredTerminal } = startWatch('');
    await waitForOutput('docs/  1 unread');
    sandbox.writeFiles(root, { 'docs/設計.md': '# Design\n' });
    transcript.setTime(Date.now()).addRead('docs/設計.md').addBashCall('npm install', '');
    await waitForOutput('● └─ 設計.md');
    await waitForOutput('Violated:');
    for (const [keys, expectedText] of [
      ['c', 'b.md'],
      ['h', 'hottest first'],
      ['n', 'by name'],
      ['\x1b[D\x1b[D', 'task 1 of 2'],
      ['\x1b[C', 'task 2 of 2'],
      ['a', 'live · by name'],
      ['f', 'recent first'],
    ] as const) {
      sendKeys(keys);
      await waitForOutput(expectedText);
    }
    sendKeys('q');
    await expectRestoredTerminal();
  });

  test('replays the latest session, and restores the terminal on SIGTERM', async () => {
    const { getPid, waitForOutput, expectRestoredTerminal } = startWatch('--replay');
    await waitForOutput('● └─ a.md');
    await waitForOutput('replaying task 2 of 2');
    process.kill(getPid(), 'SIGTERM');
    await expectRestoredTerminal();
  });
});
