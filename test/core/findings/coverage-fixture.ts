import { getDocDetail } from '../../../src/core/engine/doc-detail';
import { getFindings } from '../../../src/core/engine/findings';
import { Sandbox, type FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

export const GUIDE_PATH = 'docs/guide.md';

/**
 * Returns a date in March 2026, which is after the sandbox's initial files were written and before any file that a test
 * writes.
 */
export const getMarchDate = (dayOfMonth: number): Date => new Date(Date.UTC(2026, 2, dayOfMonth));

/** Returns Markdown with one 20-line section for each of `headings`. */
export const createLongDoc = (...headings: string[]): string =>
  headings
    .map(
      (heading) => `## ${heading}\n${Array.from({ length: 19 }, (_, index) => `${heading}, rule ${index}\n`).join('')}`,
    )
    .join('');

export const GUIDE_TEXT = createLongDoc('Setup', 'Usage', 'Refunds');

export function createCoverageFixture(files: FileContents = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'CLAUDE.md': `See ${GUIDE_PATH}.\n`, [GUIDE_PATH]: GUIDE_TEXT, ...files });
  const startClaudeSession = (dayOfMonth: number) =>
    new TranscriptBuilder(sandbox, root, +getMarchDate(dayOfMonth)).addPrompt('Go');
  const listFindings = async () => (await getFindings(sandbox.createEngine(), root)).findings;
  return {
    sandbox,
    root,
    startClaudeSession,
    listFindings,
    /** Records a session that reads the first 20 lines of `path` `readCount` times. */
    recordPartialReads(dayOfMonth: number, readCount: number, { path = GUIDE_PATH, totalLines = 60 } = {}) {
      const log = startClaudeSession(dayOfMonth);
      for (let count = 0; count < readCount; count++) log.addRead(path, { numLines: 20, totalLines });
      return log;
    },
    getDetail: (path = GUIDE_PATH) => getDocDetail(sandbox.createEngine(), root, path),
    listFindingsByRule: async (rule: string) => (await listFindings()).filter((finding) => finding.rule === rule),
  };
}
