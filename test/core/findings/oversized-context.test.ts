import { expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { createDocProject } from '../docs/support';

const createText = (kibibyteCount: number) => 'x'.repeat(kibibyteCount * 1024);
const createNestedFiles = (names: string) =>
  Object.fromEntries([...names].map((name) => [`${name}/AGENTS.md`, createText(4)]));

it('reports the file that uses most of a shared limit, and separately one that exceeds it by itself', async () => {
  const { findings } = await createDocProject({
    'AGENTS.md': createText(30),
    ...createNestedFiles('abcde'),
    'large/AGENTS.md': createText(33),
  }).analyzeFindings();
  expect(findings).toMatchObject([
    {
      id: 'oversized-context:AGENTS.md:codex',
      message: expect.stringContaining(
        'Codex drops the end of a/AGENTS.md, b/AGENTS.md, c/AGENTS.md and 2 other files.',
      ),
      advice: 'Move detail out of AGENTS.md, into docs that it links',
    },
    { id: 'oversized-context:large/AGENTS.md:codex' },
  ]);
});

it('advises to shorten the large file above the only truncated file', async () => {
  const fixture = createDocProject({ 'AGENTS.md': createText(30), ...createNestedFiles('a') });
  expect((await fixture.analyzeFindings()).findings).toMatchObject([
    { path: 'a/AGENTS.md', advice: 'Move detail out of AGENTS.md, into docs that it links' },
  ]);
});

it("reports a file once for all clients' limits", async () => {
  const { findings } = await createDocProject({ 'AGENTS.md': `${createText(1)}\n`.repeat(201) }).analyzeFindings();
  expect(findings.filter(({ rule }) => rule === 'oversized-context')).toMatchObject([
    { line: 32, message: expect.stringMatching(/Codex reads only.*has 201 lines/) },
  ]);
});

it('fails a check when a further file is truncated after the baseline was written', async () => {
  const { sandbox, root, writeFiles } = createDocProject({ 'AGENTS.md': createText(30), ...createNestedFiles('a') });
  await checkDocs(sandbox.createEngine(), root, { updateBaseline: true });
  expect((await checkDocs(sandbox.createEngine(), root)).findings).toMatchObject([{ isNew: false }]);
  writeFiles(createNestedFiles('b'));
  expect((await checkDocs(sandbox.createEngine(), root)).findings).toMatchObject([{ path: 'AGENTS.md', isNew: true }]);
});
