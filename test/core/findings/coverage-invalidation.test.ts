import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { getDocDetail } from '../../../src/core/engine/doc-detail';
import { createCoverageFixture, getMarchDate, GUIDE_PATH, GUIDE_TEXT } from './coverage-fixture';

type CoverageFixture = ReturnType<typeof createCoverageFixture>;
const EDITED_TEXT = GUIDE_TEXT.replace('rule 3', 'rule three');
const writeGuide = ({ sandbox, root }: CoverageFixture, text: string, dayOfMonth?: number) =>
  sandbox.writeFiles(root, { [GUIDE_PATH]: text }, dayOfMonth ? getMarchDate(dayOfMonth) : undefined);
const commitOnDay = ({ sandbox, root }: CoverageFixture, dayOfMonth: number) =>
  sandbox.commitAll(root, 'Change', getMarchDate(dayOfMonth));

// Five reads on day 10, and two on day 20.
it.each<[string, number, (fixture: CoverageFixture) => unknown]>([
  ['a touch', 7, (fixture) => writeGuide(fixture, GUIDE_TEXT)],
  ['a checkout with CRLF', 7, (fixture) => writeGuide(fixture, GUIDE_TEXT.replaceAll('\n', '\r\n'))],
  [
    'an edit before the reads, committed after them',
    7,
    (fixture) => [writeGuide(fixture, EDITED_TEXT, 5), commitOnDay(fixture, 25)],
  ],
  ['an uncommitted edit', 2, (fixture) => writeGuide(fixture, EDITED_TEXT, 15)],
  ['a commit and a later checkout', 2, (fixture) => [writeGuide(fixture, EDITED_TEXT), commitOnDay(fixture, 15)]],
  [
    'a revert',
    2,
    (fixture) => [
      writeGuide(fixture, EDITED_TEXT),
      commitOnDay(fixture, 5),
      writeGuide(fixture, GUIDE_TEXT),
      commitOnDay(fixture, 15),
    ],
  ],
  ['a logged edit', 2, (fixture) => fixture.startClaudeSession(15).addEdit(GUIDE_PATH)],
  ['a read with a different line count', 2, (fixture) => fixture.recordPartialReads(15, 1, { totalLines: 90 })],
  ['an edit just now', 0, (fixture) => writeGuide(fixture, EDITED_TEXT)],
  [
    'a touch without git',
    0,
    (fixture) => [rmSync(join(fixture.root, '.git'), { recursive: true }), writeGuide(fixture, GUIDE_TEXT)],
  ],
])('after %s, %i of 7 reads count', async (_, expected, applyChange) => {
  const fixture = createCoverageFixture();
  fixture.recordPartialReads(10, 5);
  fixture.recordPartialReads(20, 2);
  applyChange(fixture);
  expect((await fixture.getDetail()).coverage.reads).toBe(expected);
  expect(await fixture.listFindingsByRule('unread-section')).toHaveLength(expected >= 5 ? 1 : 0);
});

it('preserves coverage across a pure rename, but not across a rename that changes the content', async () => {
  const fixture = createCoverageFixture();
  const { sandbox, root, recordPartialReads, getDetail } = fixture;
  recordPartialReads(10, 5);
  writeGuide(fixture, EDITED_TEXT);
  commitOnDay(fixture, 15);
  recordPartialReads(20, 2);
  sandbox.runGit(root, ['mv', GUIDE_PATH, 'docs/the manual.md']);
  commitOnDay(fixture, 25);
  expect((await getDetail('docs/the manual.md')).coverage.reads).toBe(2);
  sandbox.runGit(root, ['mv', 'docs/the manual.md', 'docs/handbook.md']);
  sandbox.writeFiles(root, { 'docs/handbook.md': GUIDE_TEXT });
  commitOnDay(fixture, 26);
  expect(await getDetail('docs/handbook.md')).toMatchObject({ reads: 7, coverage: { reads: 0 } });
});

it('preserves reads after switching branches and merging the feature branch', async () => {
  const fixture = createCoverageFixture();
  const { sandbox, root, recordPartialReads, getDetail } = fixture;
  recordPartialReads(1, 1);
  sandbox.runGit(root, ['checkout', '-qb', 'feature']);
  writeGuide(fixture, EDITED_TEXT);
  commitOnDay(fixture, 5);
  recordPartialReads(10, 5);
  sandbox.runGit(root, ['checkout', '-q', 'main']);
  sandbox.runGit(root, ['merge', '-q', '--no-ff', '-m', 'Merge', 'feature'], getMarchDate(15));
  expect((await getDetail()).coverage.reads).toBe(5);
});

it('reflects appended events and edits in a long-lived engine', async () => {
  const fixture = createCoverageFixture();
  const engine = fixture.sandbox.createEngine();
  const getReadCount = async () => (
    engine.invalidate(),
    (await getDocDetail(engine, fixture.root, GUIDE_PATH)).coverage.reads
  );
  writeGuide(fixture, GUIDE_TEXT);
  const log = fixture.recordPartialReads(10, 2);
  expect(await getReadCount()).toBe(2);
  log.addRead(GUIDE_PATH, { numLines: 20, totalLines: 60 });
  expect(await getReadCount()).toBe(3);
  writeGuide(fixture, EDITED_TEXT);
  expect(await getReadCount()).toBe(0);
});
