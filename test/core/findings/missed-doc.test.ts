import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { listDocsForFile } from '../../../src/core/engine/doc-detail';
import { applyFix, getFindings } from '../../../src/core/engine/findings';
import { computeHealth } from '../../../src/core/insights/health';
import { connectToDogear } from '../../support/mcp-client';
import { RolloutBuilder } from '../../support/rollout-builder';
import type { FileContents } from '../../support/sandbox';
import { createCoverageFixture, getMarchDate, GUIDE_PATH } from './coverage-fixture';

const BILLING_DOC_PATH = 'docs/billing.md';
const INVOICE_PATH = 'src/billing/invoice.ts';
const RULE_PATH = '.claude/rules/money.md';
const MODULES = ['auth', 'billing', 'cart', 'mail', 'search', 'users'];
const CODE_FILES = Object.fromEntries(
  MODULES.flatMap((name) => ['index', 'invoice'].map((fileName) => [`src/${name}/${fileName}.ts`, ''])),
);
const TEST_FILES = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`tests/case-${index}/run.ts`, '']));
const createRuleFiles = (glob: string) => ({
  [RULE_PATH]: `---\npaths:\n  - "${glob}"\n---\nKeep cents whole.\n`,
  [BILLING_DOC_PATH]: '# Billing\n',
});

function createBillingFixture(files: FileContents = {}) {
  const fixture = createCoverageFixture({
    ...CODE_FILES,
    [BILLING_DOC_PATH]: '# Billing\n\nAll of it is in `src/billing/`.\n',
    ...files,
  });
  const { sandbox, root, startClaudeSession, listFindingsByRule } = fixture;
  const patch = `*** Begin Patch\n*** Update File: ${INVOICE_PATH}\n@@\n-a\n+b\n*** End Patch`;
  const editByClient = {
    claude: (dayOfMonth: number) => startClaudeSession(dayOfMonth).addEdit(INVOICE_PATH).addEdit('docs/build.js'),
    codex: (dayOfMonth: number) =>
      new RolloutBuilder(sandbox, root, +getMarchDate(dayOfMonth))
        .addResponseItem({ type: 'custom_tool_call', name: 'apply_patch', call_id: 'call_patch', input: patch })
        .addResponseItem({
          type: 'custom_tool_call_output',
          call_id: 'call_patch',
          output: 'Success. Updated the following files:',
        }),
  };
  const recordEditSessions = (client: keyof typeof editByClient = 'claude', days = [1, 2, 3]) =>
    days.forEach(editByClient[client]);
  return { ...fixture, recordEditSessions, listMissedDocFindings: () => listFindingsByRule('missed-doc') };
}

describe('missed-doc', () => {
  it('requires three sessions, is excluded from check, and clears once the doc is read', async () => {
    const { sandbox, root, startClaudeSession, recordEditSessions, listMissedDocFindings } = createBillingFixture();
    recordEditSessions('claude', [1]);
    startClaudeSession(2).addEdit(INVOICE_PATH).addEdit(INVOICE_PATH).addEdit('src/billing/index.ts');
    startClaudeSession(3).addEdit('src/cart/index.ts');
    expect(await listMissedDocFindings()).toEqual([]);
    recordEditSessions('codex', [4]);
    expect(await listMissedDocFindings()).toMatchObject([
      {
        path: BILLING_DOC_PATH,
        message: `src/billing/ was edited in 3 sessions; ${BILLING_DOC_PATH}, which describes it, was read in none.`,
      },
    ]);
    expect((await getFindings(sandbox.createEngine(), root)).suggestions[0].rule).toBe('missed-doc');
    expect((await checkDocs(sandbox.createEngine(), root)).findings.map(({ rule }) => rule)).not.toContain(
      'missed-doc',
    );
    startClaudeSession(5).addRead(BILLING_DOC_PATH);
    expect(await listMissedDocFindings()).toEqual([]);
  });

  it('is not reported when one of the sessions read the doc', async () => {
    const { startClaudeSession, recordEditSessions, listMissedDocFindings } = createBillingFixture();
    startClaudeSession(1).addRead(BILLING_DOC_PATH).addEdit(INVOICE_PATH);
    recordEditSessions('claude', [2, 3, 4]);
    expect(await listMissedDocFindings()).toEqual([]);
  });

  it("counts only the sessions since the doc's content changed, regardless of its mtime", async () => {
    const { sandbox, root, recordEditSessions, listMissedDocFindings } = createBillingFixture();
    recordEditSessions('claude', [1, 2, 3, 11, 12]);
    sandbox.writeFiles(root, {
      [BILLING_DOC_PATH]: `# Billing\n\nSee ${INVOICE_PATH}.\n`,
      'docs/new.md': 'See `src/billing/`.\n',
    });
    sandbox.commitAll(root, 'Write docs', getMarchDate(10));
    expect(await listMissedDocFindings()).toEqual([]);
    recordEditSessions('claude', [13]);
    expect((await listMissedDocFindings()).map(({ message }) => message.split(';')[0])).toEqual([
      `${INVOICE_PATH} was edited in 3 sessions`,
      'src/billing/ was edited in 3 sessions',
    ]);
  });

  it.each<[string, FileContents]>([
    ['names the source root', { [BILLING_DOC_PATH]: 'All is in `src/`, such as `src/billing/`.\n' }],
    ['names half the modules', { [BILLING_DOC_PATH]: '`src/auth/`, `src/billing/` and `src/cart/`\n' }],
    ['names a docs directory that contains a script', { [BILLING_DOC_PATH]: 'See `docs/`.\n', 'docs/build.js': '' }],
    [
      'names all production code in a project with more test files',
      { [BILLING_DOC_PATH]: 'All is in `src/`.\n', ...TEST_FILES },
    ],
    [
      'belongs to a skill',
      {
        [BILLING_DOC_PATH]: '',
        '.claude/skills/audit/SKILL.md': '',
        '.claude/skills/audit/notes/tax.md': '`src/billing/`',
      },
    ],
    ['loads at launch', { 'CLAUDE.md': `@${BILLING_DOC_PATH}\n` }],
    ['is a rule that the client loads without logging it', createRuleFiles('src/billing/**')],
  ])('does not report a doc that %s', async (_, files) => {
    const { recordEditSessions, listMissedDocFindings } = createBillingFixture(files);
    recordEditSessions();
    expect(await listMissedDocFindings()).toEqual([]);
  });

  it('treats a large directory as the scope of only the doc that is named after it', async () => {
    const createFileEntries = (directory: string, length: number) =>
      Array.from({ length }, (_, index) => [`${directory}/${index}.ts`, '']);
    const { recordEditSessions, listMissedDocFindings } = createBillingFixture({
      ...Object.fromEntries([...createFileEntries('src/billing', 60), ...createFileEntries('src/cart', 200)]),
      'docs/benchmarks.md': 'Run them from `src/billing/`.\n',
      'docs/rounding.md': `In \`src/billing/\`, see ${INVOICE_PATH}.\n`,
    });
    recordEditSessions();
    expect((await listMissedDocFindings()).map(({ path, message }) => [path, message.split(' ')[0]])).toEqual([
      [BILLING_DOC_PATH, 'src/billing/'],
      ['docs/rounding.md', INVOICE_PATH],
    ]);
  });

  it.each([
    ['billing/invoice.ts', {}, 1],
    ['billing/invoice.ts', { 'old/billing/invoice.ts': '' }, 0],
    ['ling/invoice.ts', {}, 0],
  ])(
    'for a doc that names only %s, with the extra files %j, is reported %i times',
    async (pathSuffix, files, expectedCount) => {
      const { recordEditSessions, listMissedDocFindings } = createBillingFixture({
        [BILLING_DOC_PATH]: `See \`${pathSuffix}\`.\n`,
        ...files,
      });
      recordEditSessions();
      expect(await listMissedDocFindings()).toHaveLength(expectedCount);
    },
  );

  it.each([
    ['src/billing/**/*.{ts,tsx}', 1],
    ['src/billing', 1],
    ['src/cart/**', 0],
    ['*.ts', 0],
  ])('for Codex and a rule scoped to %s is reported %i times', async (glob, expectedCount) => {
    const { recordEditSessions, listMissedDocFindings } = createBillingFixture(createRuleFiles(glob));
    recordEditSessions('codex');
    expect(await listMissedDocFindings()).toHaveLength(expectedCount);
  });
});

describe('the read instruction', () => {
  const READ_INSTRUCTION = 'Before editing `src/billing/`, read';
  it.each<[string, 'claude' | 'codex', FileContents, string, string]>([
    [
      'the root file',
      'claude',
      { 'CLAUDE.md': '# Shop\r\n\r\nBe brief.' },
      'CLAUDE.md',
      `brief.\r\n\r\n${READ_INSTRUCTION} [Billing](${BILLING_DOC_PATH}).\r\n`,
    ],
    [
      'the nearest file',
      'claude',
      { 'src/CLAUDE.md': 'Be brief.\n' },
      'src/CLAUDE.md',
      `${READ_INSTRUCTION} [Billing](../${BILLING_DOC_PATH})`,
    ],
    [
      'a rule, if the link in the root file is not followed',
      'claude',
      { 'CLAUDE.md': BILLING_DOC_PATH },
      '.claude/rules/billing.md',
      'paths:\n  - "src/billing/**"',
    ],
    [
      'a rule, if the root file is at its size limit',
      'claude',
      { 'CLAUDE.md': 'Be brief.\n'.repeat(199) },
      '.claude/rules/billing.md',
      READ_INSTRUCTION,
    ],
    [
      "Codex's root file",
      'codex',
      { 'AGENTS.md': BILLING_DOC_PATH, 'src/AGENTS.md': '', 'CLAUDE.md': `@AGENTS.md\n\nSee ${GUIDE_PATH}.\n` },
      'AGENTS.md',
      READ_INSTRUCTION,
    ],
    ['a new file for Codex', 'codex', createRuleFiles('src/billing/**'), 'AGENTS.md', `(${RULE_PATH})`],
  ])(
    'is added to %s, removes the finding, creates none and does not lower health',
    async (_, client, files, editedPath, expectedText) => {
      const { sandbox, root, recordPartialReads, recordEditSessions, listFindings, listMissedDocFindings } =
        createBillingFixture(files);
      recordPartialReads(1, 30);
      recordEditSessions(client);
      const getScore = async () => computeHealth(await sandbox.createEngine().openProject(root).getSnapshot())!.score;
      const [[{ id }], idsBefore, scoreBefore] = [
        await listMissedDocFindings(),
        (await listFindings()).map((finding) => finding.id),
        await getScore(),
      ];
      await applyFix(sandbox.createEngine(), root, id);
      expect(readFileSync(join(root, editedPath), 'utf8')).toContain(expectedText);
      expect((await listFindings()).filter((finding) => finding.id === id || !idsBefore.includes(finding.id))).toEqual(
        [],
      );
      expect(await getScore()).toBeGreaterThanOrEqual(scoreBefore);
    },
  );

  it('is mentioned in the finding when agents do not follow it', async () => {
    const { recordEditSessions, listMissedDocFindings } = createBillingFixture({
      'src/billing/CLAUDE.md': `Read ${BILLING_DOC_PATH} first.\n`,
    });
    recordEditSessions();
    const [{ message, fixTitle }] = await listMissedDocFindings();
    expect(message).toContain('although src/billing/CLAUDE.md points at it');
    expect(fixTitle).toBeUndefined();
  });
});

it('lists the docs for a file, with the sessions that read each', async () => {
  const { sandbox, root, startClaudeSession, recordEditSessions } = createBillingFixture({
    [RULE_PATH]: createRuleFiles('src/billing/**')[RULE_PATH],
    'docs/invoices.md': `# Invoices\n\n${INVOICE_PATH}\n`,
    'docs/tour.md': 'All is in `src/`.\n',
  });
  recordEditSessions('codex', [1, 2]);
  startClaudeSession(3).addRead(BILLING_DOC_PATH).addRead(BILLING_DOC_PATH).addEdit(INVOICE_PATH);
  startClaudeSession(4).addRead('docs/invoices.md');
  expect(await listDocsForFile(sandbox.createEngine(), root, INVOICE_PATH)).toMatchObject([
    { path: 'docs/invoices.md', title: 'Invoices', editSessions: 3, readSessions: 0 },
    { path: RULE_PATH, names: 'src/billing/**', readSessions: 1 },
    { path: BILLING_DOC_PATH, names: 'src/billing/', readSessions: 1 },
  ]);
  expect(await listDocsForFile(sandbox.createEngine(), root, 'src/cart/index.ts')).toEqual([]);
});

it("lists the README of a file's directory even if it references no file", async () => {
  const { sandbox, root } = createBillingFixture({
    'README.md': '# Shop',
    'src/README.md': '',
    'src/cart/README.md': 'A banner\n\n## Install',
  });
  const docs = await listDocsForFile(sandbox.createEngine(), root, 'src/cart/index.ts');
  expect(docs).toMatchObject([{ path: 'src/cart/README.md', title: 'README.md', names: 'src/cart/' }]);
});

it('returns both findings, unseen sections and the docs for a file over MCP', async () => {
  const { sandbox, root, recordPartialReads, recordEditSessions } = createBillingFixture();
  recordPartialReads(1, 5);
  recordEditSessions();
  const { callTool } = await connectToDogear(sandbox, root);
  expect((await callTool('suggestions')).findings).toMatchObject([{ rule: 'missed-doc' }, { rule: 'unread-section' }]);
  expect((await callTool('doc_status')).docs[0]).toMatchObject({ path: GUIDE_PATH, seen: '33%' });
  expect((await callTool('doc_status', { path: GUIDE_PATH })).doc.coverage.firstUnseen.heading).toBe('Usage');
  expect((await callTool('doc_status', { path: INVOICE_PATH })).docs).toMatchObject([
    { path: BILLING_DOC_PATH, editSessions: 3 },
  ]);
});
