import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  getFirstTask,
  getLatestTask,
  getLiveActivity,
  getPromptPreview,
  getTaskActivity,
  listInactiveDirectories,
  listRecentSessions,
} from '../../../src/core/engine/activity';
import type { ActivityDirectory } from '../../../src/core/insights/activity/live-activity';
import type { TaskSelection } from '../../../src/core/insights/activity/replay';
import { Sandbox, type FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const MORNING = '2026-06-01T09:00:00Z';
const NOON = '2026-06-01T12:00:00Z';
const EVENING = '2026-06-01T18:00:00Z';

function createProject(paths: string[], files: FileContents = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ ...Object.fromEntries(paths.map((path) => [path, '# Doc\n'])), ...files });
  return { sandbox, root };
}

const listPaths = (rows: { path: string }[]) => rows.map((row) => row.path);
const summarizeDirectory = ({ path, searchCount, readDocs, unreadDocs }: ActivityDirectory) => [
  path,
  searchCount,
  listPaths(readDocs),
  listPaths(unreadDocs),
];

describe('the live overview', () => {
  test('a search is not a read, and an automatically loaded doc is not listed as unread', async () => {
    const { sandbox, root } = createProject([
      'CLAUDE.md',
      'docs/a/one.md',
      'docs/a/two.md',
      'docs/b/three.md',
      'docs/c/four.md',
    ]);
    new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('Go')
      .addRead('docs/a/one.md')
      .addGrep('x', 'docs/b')
      .addGrep('x', 'docs');

    const live = await getLiveActivity(sandbox.createEngine(EVENING), root, 'recent');
    expect(live.directories.map(summarizeDirectory)).toEqual([
      ['docs', 1, [], []],
      ['docs/a', 0, ['docs/a/one.md'], ['docs/a/two.md']],
      ['docs/b', 1, [], ['docs/b/three.md']],
    ]);
    expect(live.collapsed).toEqual({ directoryCount: 1, docCount: 1 });
    expect(live.latestEvent).toMatchObject({ kind: 'search', subject: 'docs' });
  });

  test('a directory sorts first for eight seconds after a read', async () => {
    const { sandbox, root } = createProject(['a/one.md', 'z/two.md']);
    new TranscriptBuilder(sandbox, root, MORNING).addPrompt('Go').addRead('a/one.md').setTime(NOON).addRead('z/two.md');

    const recent = await getLiveActivity(sandbox.createEngine('2026-06-01T12:00:05Z'), root, 'recent');
    expect(recent.directories.map(({ path, isRecent }) => [path, isRecent])).toEqual([
      ['z', true],
      ['a', false],
    ]);
    const expiresAt = new Date(Date.parse('2026-06-01T12:00:05Z') + recent.expiresInMs!).toISOString();
    const expired = await getLiveActivity(sandbox.createEngine(expiresAt), root, 'recent');
    expect(listPaths(expired.directories)).toEqual(['a', 'z']);
    expect(expired.expiresInMs).toBe(5 * 60_000 - 8000);
    expect((await getLiveActivity(sandbox.createEngine(EVENING), root, 'recent')).expiresInMs).toBeUndefined();
  });

  test('a large directory shows its six latest docs when sorted by recent, and otherwise all of them', async () => {
    const paths = [...'abcdefgh'].map((name) => `docs/${name}.md`);
    const { sandbox, root } = createProject(paths);
    const transcript = new TranscriptBuilder(sandbox, root, MORNING);
    for (const name of 'cccabdefghaa') transcript.addRead(`docs/${name}.md`);
    const engine = sandbox.createEngine(EVENING);
    const listInitials = async (sort: 'recent' | 'hottest' | 'name') => {
      const [{ readDocs, collapsedDocs }] = (await getLiveActivity(engine, root, sort)).directories;
      return [readDocs, collapsedDocs].map((docs) => docs.map(({ path }) => path[5]).join(''));
    };
    expect(await listInitials('recent')).toEqual(['adefgh', 'bc']);
    expect(await listInitials('hottest')).toEqual(['achgfedb', '']);
    expect(await listInitials('name')).toEqual(['abcdefgh', '']);
  });

  test('each sort order shows its top ten directories and collapses the rest', async () => {
    const names = [...'abcdefghijkl'];
    const { sandbox, root } = createProject([...names, 'never'].map((name) => `${name}/doc.md`));
    const session = new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('Go')
      .addRead('a/doc.md')
      .addRead('a/doc.md');
    for (const name of names) session.addRead(`${name}/doc.md`);
    const engine = sandbox.createEngine(EVENING);
    const listVisiblePaths = async (sort: any) =>
      listPaths((await getLiveActivity(engine, root, sort)).directories).join(' ');

    expect(await listVisiblePaths('recent')).toBe('c d e f g h i j k l');
    expect(await listVisiblePaths('hottest')).toMatch(/^a /);
    expect(await listVisiblePaths('coldest')).toMatch(/^never b /);
    expect(await listVisiblePaths('name')).toBe('a b c d e f g h i j');
    expect(listPaths(await listInactiveDirectories(engine, root, 'name'))).toEqual(['k', 'l', 'never']);
  });
});

describe('tasks', () => {
  test('navigation crosses sessions, stops at both ends, and includes a deleted doc', async () => {
    const { sandbox, root } = createProject(['docs/one.md', 'docs/two.md']);
    new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('First')
      .addRead('docs/one.md')
      .addPrompt('Just a question');
    new TranscriptBuilder(sandbox, root, NOON).addPrompt('Third').addRead('docs/two.md').addRead('docs/two.md');
    rmSync(join(root, 'docs/one.md'));
    const engine = sandbox.createEngine(EVENING);

    const thirdTask = (await getTaskActivity(engine, root, (await getLatestTask(engine, root))!))!;
    const secondTask = (await getTaskActivity(engine, root, thirdTask.previous!))!;
    const firstTask = (await getTaskActivity(engine, root, secondTask.previous!))!;
    expect(thirdTask).toMatchObject({
      next: undefined,
      directories: [{ readDocs: [{ path: 'docs/two.md', readCount: 2 }] }],
    });
    expect(secondTask).toMatchObject({
      taskNumber: 2,
      sessionTaskCount: 2,
      eventCount: 0,
      next: { session: thirdTask.session, at: thirdTask.at },
    });
    expect(firstTask).toMatchObject({
      previous: undefined,
      directories: [{ readDocs: [{ path: 'docs/one.md', isDeleted: true }] }],
    });
    expect(await listRecentSessions(engine, root)).toMatchObject([
      { promptCount: 1, docCount: 1 },
      { promptCount: 2, docCount: 1 },
    ]);
  });

  test('a past task lists as unread only the docs that no task has read', async () => {
    const { sandbox, root } = createProject(['docs/one.md', 'docs/two.md', 'docs/never.md']);
    new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('A')
      .addRead('docs/one.md')
      .addPrompt('B')
      .addRead('docs/two.md');
    const engine = sandbox.createEngine(EVENING);

    const task = await getTaskActivity(engine, root, (await getLatestTask(engine, root))!);
    expect(task?.directories.map(summarizeDirectory)).toEqual([['docs', 0, ['docs/two.md'], ['docs/never.md']]]);
  });

  test('a replay frame contains the events so far and marks the latest', async () => {
    const { sandbox, root } = createProject(['docs/one.md', 'docs/two.md', 'docs/three.md']);
    new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('Go')
      .addRead('docs/two.md')
      .addRead('docs/one.md')
      .addRead('docs/three.md');
    const engine = sandbox.createEngine(EVENING);

    const frame = await getTaskActivity(engine, root, (await getLatestTask(engine, root))!, 2);
    expect(frame?.eventCount).toBe(3);
    expect(frame?.directories[0].readDocs.map(({ path, isRecent }) => [path, isRecent])).toEqual([
      ['docs/one.md', true],
      ['docs/two.md', false],
    ]);
  });

  test('a replay steps through each event of each task, and ends on the whole last task', async () => {
    const { sandbox, root } = createProject(['docs/one.md', 'docs/two.md']);
    const { session } = new TranscriptBuilder(sandbox, root, MORNING)
      .addPrompt('First')
      .addRead('docs/one.md')
      .addRead('docs/two.md')
      .addPrompt('Second')
      .addRead('docs/two.md');
    const engine = sandbox.createEngine(EVENING);

    const frames: string[] = [];
    let selection: TaskSelection | undefined = { task: (await getFirstTask(engine, root, session))!, eventLimit: 0 };
    while (selection) {
      const frame = await getTaskActivity(engine, root, selection.task, selection.eventLimit);
      frames.push(`${frame!.taskNumber}:${selection.eventLimit ?? 'all'}`);
      selection = frame!.nextReplayStep?.selection;
    }
    expect(frames).toEqual(['1:0', '1:1', '1:2', '2:0', '2:1', '2:all']);
  });

  test.each([
    ['off', { hash: undefined, canShowPrompt: false }, undefined],
    ['hash', { hash: expect.stringMatching(/^[0-9a-f]{10}$/), canShowPrompt: true }, undefined],
    ['truncate', { canShowPrompt: true }, `Fix the ${'🛒'.repeat(111)}…`],
  ])('with TT_LOG_PROMPTS=%s', async (mode, expectedActivity, expectedPreview) => {
    const { sandbox, root } = createProject(['docs/one.md']);
    sandbox.writeFiles('.trigger-tree', { 'config.sh': `TT_LOG_PROMPTS='${mode}'\n` });
    new TranscriptBuilder(sandbox, root, MORNING).addPrompt(`Fix\n  the ${'🛒'.repeat(200)}`).addRead('docs/one.md');
    const engine = sandbox.createEngine(EVENING);

    const task = (await getLatestTask(engine, root))!;
    expect(await getTaskActivity(engine, root, task)).toMatchObject(expectedActivity);
    expect(await getPromptPreview(engine, root, task)).toBe(expectedPreview);
  });
});
