import { describe, expect, it } from 'vitest';
import { getLaunchContext } from '../../../src/core/engine/context';
import { getInsights } from '../../../src/core/engine/insights';
import { getStatus } from '../../../src/core/engine/status';
import { omitDocs } from '../../../src/core/insights/html-report';
import type { FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { TriggerTreeHistoryBuilder } from '../../support/trigger-tree-history';
import { createDocProject } from '../docs/support';

describe('the cost of reads', () => {
  const DOC = 'guide.md';
  const readLines = (log: TranscriptBuilder, startLine: number, numLines: number) =>
    log.addRead(DOC, { startLine, numLines, totalLines: 10 });
  const readAll = (log: TranscriptBuilder) => readLines(log, 1, 10);
  const addCompaction = (log: TranscriptBuilder) => log.addRecord({ type: 'system', subtype: 'compact_boundary' });

  it.each<[string, (log: TranscriptBuilder) => unknown, number]>([
    ['the same lines', (log) => readAll(readAll(readAll(log))), 2],
    ['lines that two reads returned together', (log) => readAll(readLines(readLines(log, 1, 6), 7, 4)), 1],
    ['overlapping lines', (log) => readLines(readLines(log, 1, 6), 5, 4), 0],
    ['a read after an edit', (log) => readAll(readAll(log).addEdit(DOC)), 0],
    ['reads after a compaction', (log) => readAll(readAll(addCompaction(readAll(log)))), 1],
  ])('counts repeated reads for %s', async (_, addReads, expectedCount) => {
    const { sandbox, root } = createDocProject({ [DOC]: 'text\n'.repeat(10) });
    addReads(new TranscriptBuilder(sandbox, root).addPrompt('Go'));
    readAll(new TranscriptBuilder(sandbox, root).addPrompt('Another session'));
    expect((await getStatus(sandbox.createEngine(), root)).docs[0].repeatedReads).toBe(expectedCount);
  });

  it("uses a read's logged size, and the doc's size if there is none", async () => {
    const project = createDocProject({ [DOC]: 'a'.repeat(4000), 'old.md': 'a'.repeat(400) });
    const filePath = `${project.root}/${DOC}`;
    const content = 'b'.repeat(198);
    const file = { filePath, content, startLine: 1, numLines: 1, totalLines: 1 };
    new TranscriptBuilder(project.sandbox, project.root).addToolCall(
      'Read',
      { file_path: filePath },
      { content: `1\t${content}` },
      { type: 'text', file },
    );
    project.writeFiles(new TriggerTreeHistoryBuilder('2026-06-01').addRead('old.md', 2).files);
    const { docs } = await getStatus(project.sandbox.createEngine(), project.root);
    expect(docs.map(({ tokensRead }) => tokensRead)).toEqual([50, 200]);
  });
});

describe('the launch context', () => {
  const formatSection = (heading: string, bytes: number) => `${`## ${heading}\n`.padEnd(bytes - 1, 'a')}\n`;
  async function getClientContext(files: FileContents, clientId: string) {
    const { sandbox, root } = createDocProject(files);
    return (await getLaunchContext(sandbox.createEngine(), root)).clients.find(({ client }) => client === clientId)!;
  }

  it('has the cost of each section, and marks those that the client drops', async () => {
    const text = formatSection('Build', 400) + formatSection('Style', 40_000) + formatSection('Release', 400);
    expect((await getClientContext({ 'AGENTS.md': text }, 'codex')).files[0].sections).toMatchObject([
      { heading: 'Build', startLine: 1, tokens: 100, isTruncated: false },
      { heading: 'Style', startLine: 3, tokens: 8092, isTruncated: true },
      { heading: 'Release', startLine: 5, tokens: 0, isTruncated: true },
    ]);
  });

  it('lists what to merge and to scope, with the tokens saved', async () => {
    const sharedLine = 'Store every amount of money in cents...\n';
    const code = ['web/a.ts', 'web/b.ts', 'web/c.ts', 'api/a.ts', 'api/b.ts', 'api/c.ts', 'api/d.ts'];
    const { savings } = await getClientContext(
      {
        ...Object.fromEntries(code.map((path) => [path, ''])),
        'CLAUDE.md': `${formatSection('Pages\nweb/a.ts, web/b.ts, web/c.ts ', 400)}${formatSection('Layers\nweb/a.ts, web/b.ts, api/a.ts ', 400)}${sharedLine}`,
        '.claude/rules/money.md': sharedLine,
      },
      'claude',
    );
    expect(savings).toMatchObject([
      { action: 'scope', path: 'CLAUDE.md', line: 1, tokens: 100, message: 'Load "Pages" only for web/' },
      { action: 'merge', tokens: 10 },
    ]);
  });

  it('lists an unused skill, and omits the headings of a private file from an export', async () => {
    const { sandbox, root } = createDocProject({
      'CLAUDE.local.md': formatSection('Salary', 8000) + formatSection('Other', 40),
      '.claude/skills/ship/SKILL.md': '---\ndescription: Ships the shop\n---\n',
    });
    new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('CLAUDE.local.md');
    const insights = await getInsights(sandbox.createEngine(), root);
    expect(insights.context[0].savings).toMatchObject([
      { action: 'move', message: expect.stringContaining('Salary') },
      { action: 'move', path: '.claude/skills/ship/SKILL.md', tokens: 5 },
    ]);
    expect(JSON.stringify(omitDocs(new Set(['CLAUDE.local.md']), insights))).not.toContain('Salary');
  });
});

it('deducts accuracy points for a wrong definition, twice if it loads at launch', async () => {
  const project = createDocProject({
    'CLAUDE.md': 'guide.md',
    'guide.md': '',
    'main.ts': '',
    '.claude/rules/unscoped.md': '---\nglobs: "*.ts"\n---\n',
    '.claude/rules/unmatched.md': '---\npaths: "lib/**"\n---\n',
  });
  const history = new TriggerTreeHistoryBuilder('2026-06-01');
  for (const session of ['a', 'b', 'c']) history.setSession(session).addRead('guide.md', 10);
  project.writeFiles(history.files);
  const { health } = await getInsights(project.sandbox.createEngine(), project.root);
  expect(health!.parts.find(({ name }) => name === 'Accuracy')).toMatchObject({ points: 14, outOf: 20 });
  expect(health!.parts.reduce((sum, { outOf }) => sum + outOf, 0)).toBe(100);
});
