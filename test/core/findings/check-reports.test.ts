import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkDocs, type CheckOptions } from '../../../src/core/engine/check';
import { computeLineHashes } from '../../../src/core/findings/line-hash';
import { createDocProject } from '../docs/support';

const UNMATCHED_RULE = '---\npaths: "lib/**"\n---\n';

function createCheckedProject() {
  const project = createDocProject({
    'CLAUDE.md': '# Shop\n',
    'main.ts': '',
    '.claude/rules/a.md': UNMATCHED_RULE,
    '.dogear-baseline.json': '{ "findings": [] }',
  });
  return {
    ...project,
    runCheck: (options?: CheckOptions) => checkDocs(project.sandbox.createEngine(), project.root, options),
  };
}

it('reports a rule that a 0.1.0 baseline does not know, and enforces it once the baseline is updated', async () => {
  const { runCheck, writeFiles } = createCheckedProject();
  expect(await runCheck()).toMatchObject({ passed: true, findings: [{ rule: 'unmatched-glob', isEnforced: false }] });
  writeFiles({ 'CLAUDE.md': '[a](missing.md)' });
  expect((await runCheck()).passed).toBe(false);
  await runCheck({ updateBaseline: true });
  expect((await runCheck()).passed).toBe(true);
  writeFiles({ '.claude/rules/b.md': UNMATCHED_RULE });
  expect((await runCheck()).passed).toBe(false);
});

it('writes the SARIF fields that GitHub requires', async () => {
  const { runCheck, root } = createCheckedProject();
  const sarif = join(root, 'out.sarif');
  await runCheck({ sarif });
  const [{ tool, results }] = JSON.parse(readFileSync(sarif, 'utf8')).runs;
  expect(tool.driver.rules.find(({ id }: any) => id === 'unmatched-glob')).toMatchObject({
    fullDescription: { text: expect.stringContaining('matches no file') },
    help: { text: expect.stringContaining('Correct its globs') },
  });
  expect(results).toMatchObject([
    {
      level: 'warning',
      partialFingerprints: { primaryLocationLineHash: computeLineHashes(UNMATCHED_RULE)[1] },
      locations: [{ physicalLocation: { region: { startLine: 2, startColumn: 9, endLine: 2, endColumn: 15 } } }],
    },
  ]);
});

it("computes GitHub's line hashes, which ignore indentation and line endings", () => {
  expect(computeLineHashes('')).toEqual(['c129715d7a2bc9a3:1']);
  expect(computeLineHashes(' a\r\n\tb')).toEqual(computeLineHashes('a\nb'));
  expect(computeLineHashes('a\n'.repeat(60))[1]).toMatch(/:2$/);
});
