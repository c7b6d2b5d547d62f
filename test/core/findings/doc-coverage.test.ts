import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { getFindings } from '../../../src/core/engine/findings';
import { formatCoverageTooltip } from '../../../src/presentation/coverage-messages';
import { RolloutBuilder } from '../../support/rollout-builder';
import { loadStatus } from '../../support/status';
import { createCoverageFixture, createLongDoc, getMarchDate, GUIDE_PATH, GUIDE_TEXT } from './coverage-fixture';

const getGuideLines = (firstLine: number, lastLine: number) =>
  `${GUIDE_TEXT.split('\n')
    .slice(firstLine - 1, lastLine)
    .join('\n')}\n`;

describe('sections', () => {
  it.each([
    ['front matter alone', '---\ntitle: T\n---\n\n# A\ntext\n', ['A 5-6']],
    ['text before the first heading', '---\ntitle: T\n---\nHello\n# A\n### B\ntext', [' 1-4', 'A 5-5', 'B 6-7']],
    ['a heading in a fence', '# A\n```sh\n# comment\n```\nB\n-\n', ['A 1-4', 'B 5-6']],
    ['a byte order mark and CRLF', '\ufeff# A\r\ntext\r\n## `B`\r\n', ['A 1-2', 'B 3-3']],
    ['no heading', 'one\ntwo\n', [' 1-2']],
    ['no text', '', []],
  ])('of a doc with %s', async (_, text, expected) => {
    const { sections } = await createCoverageFixture({ [GUIDE_PATH]: text }).getDetail();
    expect(sections.map(({ heading, startLine, endLine }) => `${heading} ${startLine}-${endLine}`)).toEqual(expected);
  });

  it('count each read that included any of their lines, from a tool or the shell', async () => {
    const { sandbox, root, startClaudeSession, getDetail } = createCoverageFixture();
    startClaudeSession(1)
      .addRead(GUIDE_PATH, { startLine: 5, numLines: 17, totalLines: 60 })
      .addBashCall(`head -n 10 ${GUIDE_PATH}`, getGuideLines(1, 10));
    new RolloutBuilder(sandbox, root, +getMarchDate(2)).addShellCall(
      `sed -n '30,35p' ${GUIDE_PATH}`,
      getGuideLines(30, 35),
    );
    const { sections, coverage } = await getDetail();
    expect(sections.map(({ reads }) => reads)).toEqual([2, 2, 0]);
    expect(coverage).toMatchObject({ reads: 3, linesSeen: 27, lineCount: 60, firstUnseen: { heading: 'Refunds' } });
    expect(coverage.unseen.join(' ')).toBe('22,29 36,60');
  });

  it('ignore a read whose line range is unknown', async () => {
    const { sandbox, root, getDetail } = createCoverageFixture();
    sandbox.runCli(root, ['ingest', JSON.stringify({ t: 'read', path: GUIDE_PATH })]);
    expect(await getDetail()).toMatchObject({ reads: 1, coverage: { reads: 0, unseen: [], firstUnseen: null } });
  });

  it('are listed in a tooltip around the first unseen section', async () => {
    const { sandbox, root, startClaudeSession } = createCoverageFixture({
      [GUIDE_PATH]: createLongDoc(...'ABCDEFGHIJKLMNOPQRST'),
    });
    startClaudeSession(1).addRead(GUIDE_PATH, { numLines: 200, totalLines: 400 });
    const lines = formatCoverageTooltip(
      (await loadStatus(sandbox, root)).docs.find(({ path }) => path === GUIDE_PATH)!.coverage!,
    );
    expect(lines.slice(0, 2)).toEqual([
      '50% seen: 200 of 400 lines, in 1 read since it last changed',
      '… 4 more sections',
    ]);
    expect(lines.slice(7, 9)).toEqual(['· J: 1 read', '· K: unseen']);
  });
});

describe('unread-section', () => {
  it('requires five reads, is excluded from check, and clears once the section is read', async () => {
    const { sandbox, root, recordPartialReads, startClaudeSession, listFindingsByRule } = createCoverageFixture();
    recordPartialReads(1, 4);
    expect(await listFindingsByRule('unread-section')).toEqual([]);
    recordPartialReads(2, 1);
    expect(await listFindingsByRule('unread-section')).toMatchObject([
      {
        path: GUIDE_PATH,
        line: 21,
        message: `“Usage” and 1 later section of ${GUIDE_PATH} go unseen: agents stopped at line 20 in 5 of 5 reads, so move them up or split the doc.`,
      },
    ]);
    expect((await checkDocs(sandbox.createEngine(), root)).findings).toEqual([]);
    startClaudeSession(3).addRead(GUIDE_PATH, { startLine: 41, numLines: 5, totalLines: 60 });
    expect((await listFindingsByRule('unread-section'))[0].message).toContain(
      'agents skipped lines 21–40 in 6 of 6 reads',
    );
    startClaudeSession(4).addBashCall(`cat ${GUIDE_PATH}`, GUIDE_TEXT);
    expect(await listFindingsByRule('unread-section')).toEqual([]);
  });

  it('ignores a doc that is loaded in full, and a title that only introduces its sections', async () => {
    const { recordPartialReads, startClaudeSession, listFindingsByRule } = createCoverageFixture({
      'AGENTS.md': GUIDE_TEXT,
      [GUIDE_PATH]: `# Guide\n\n${createLongDoc('Setup')}`,
    });
    recordPartialReads(1, 5, { path: 'AGENTS.md' });
    for (const dayOfMonth of [1, 2, 3, 4, 5])
      startClaudeSession(dayOfMonth).addRead(GUIDE_PATH, { startLine: 3, numLines: 10, totalLines: 22 });
    expect(await listFindingsByRule('unread-section')).toEqual([]);
  });

  it('leaves suggestion slots for automatic fixes', async () => {
    const paths = [...'abcde'].map((name) => `docs/${name}.md`);
    const longDocs = Object.fromEntries(paths.map((path) => [path, GUIDE_TEXT]));
    const { sandbox, root, recordPartialReads } = createCoverageFixture({
      ...longDocs,
      'CLAUDE.md': 'docs/README.md',
      'docs/README.md': paths.join('\n'),
    });
    for (const path of paths) recordPartialReads(1, 20, { path });
    const { suggestions } = await getFindings(sandbox.createEngine(), root);
    expect(suggestions.map(({ rule }) => rule)).toEqual([...Array(3).fill('unread-section'), 'router-gap']);
  });

  it('advises only splitting a doc with many unseen sections', async () => {
    const { recordPartialReads, listFindingsByRule } = createCoverageFixture({
      [GUIDE_PATH]: createLongDoc(...'ABCDEFG'),
    });
    recordPartialReads(1, 5, { totalLines: 140 });
    expect(await listFindingsByRule('unread-section')).toMatchObject([{ advice: `Split ${GUIDE_PATH}` }]);
  });

  it('is suggested, and --apply makes no edit for it', () => {
    const { sandbox, root, recordPartialReads } = createCoverageFixture();
    recordPartialReads(1, 5);
    const advice = `Move “Usage” up, or split ${GUIDE_PATH}`;
    expect(sandbox.runCliJson(root, ['suggestions']).findings).toMatchObject([
      { rule: 'unread-section', advice, edits: [] },
    ]);
    expect(sandbox.runCli(root, ['suggestions', '--apply'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Move “Usage” up[^]*with no edit to apply/),
    });
    expect(sandbox.runGit(root, ['status', '--porcelain'])).toBe('');
  });
});

describe('dogear doc', () => {
  it('prints the sections of a doc for any form of its path', () => {
    const { sandbox, root, recordPartialReads } = createCoverageFixture();
    recordPartialReads(1, 2);
    symlinkSync(root, join(sandbox.home, 'link'));
    symlinkSync('docs', join(root, 'manual'));
    const { stdout } = sandbox.runCli(join(root, 'docs'), ['doc', 'guide.md']);
    expect(stdout).toContain('33% seen: 20 of 60 lines, in 2 reads');
    expect(stdout).toMatch(/1–20 +2 +█+ +Setup\n21–40 +unseen +Usage/);
    for (const path of [GUIDE_PATH, 'docs\\guide.md', join(sandbox.home, 'link', GUIDE_PATH), 'manual/guide.md']) {
      expect(sandbox.runCliJson(join(root, 'docs'), ['doc', path])).toMatchObject({
        path: GUIDE_PATH,
        reads: 2,
        sections: [{ heading: 'Setup', startLine: 1, endLine: 20, reads: 2 }, { reads: 0 }, { reads: 0 }],
      });
    }
    expect(sandbox.runCli(root, ['doc', 'docs'])).toMatchObject({ code: 2, stdout: '' });
  });

  it.each([
    ['docs', 'it is a directory'],
    ['src/app.ts', 'it is not Markdown, reStructuredText or AsciiDoc'],
    ['CHANGELOG.md', 'git ignores it, or it is out of scope'],
    ['Guide', `there is no such file, but there is ${GUIDE_PATH}`],
    ['../other.md', 'it is outside the project'],
  ])('reports why %s is not a doc', async (path, cause) => {
    const { getDetail } = createCoverageFixture({ 'src/app.ts': '', 'CHANGELOG.md': '# 1.0\n' });
    await expect(getDetail(path)).rejects.toThrow(`${path} is not a doc of shop: ${cause}.`);
  });
});
