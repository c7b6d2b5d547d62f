import { z } from 'zod';
import { queryDocs } from '../../core/engine/doc-query';
import { getFindings } from '../../core/engine/findings';
import type { DocStatus } from '../../core/insights/status';
import { getPercentSeen } from '../../presentation/coverage-messages';
import { defineTool } from './tool';

export const docStatusTool = defineTool({
  name: 'doc_status',
  title: 'Doc usage',
  description:
    "How agents read this project's docs. Untouched means review, not delete. For a doc's path, its unseen " +
    "sections; for a source file's, the docs to read first.",
  input: {
    path: z.string().max(2000).optional().describe('Relative to the project'),
    state: z.enum(['warm', 'cold', 'mentioned', 'loaded', 'untouched']).optional(),
    limit: z.number().int().min(1).max(200).default(30),
  },
  async run({ engine, directory }, { path = '.', state, limit }) {
    const result = await queryDocs(engine, directory, path, state);
    const { project, totals, maturity, skipped } = result.status;
    if (result.kind === 'doc') return { maturity, doc: result.doc };
    if (result.kind === 'sourceFile') {
      const directives = result.directives.map(({ id, description, source }) => ({ id, description, source }));
      return { file: result.path, docs: result.docs, ...(directives.length > 0 && { directives }) };
    }
    const page = { total: result.docs.length, docs: result.docs.slice(0, limit).map(toCompactRow) };
    // `skipped` is only a count, because the skipped logs may belong to other projects.
    return { project: project.name, totals, maturity, ...page, skipped: skipped.length || null };
  },
});

export const suggestionsTool = defineTool({
  name: 'suggestions',
  title: 'Suggest doc fixes',
  description: "Problems in this project's docs and instructions, with evidence.",
  input: { all: z.boolean().default(false).describe('Not only the best five') },
  async run({ engine, directory }, { all }) {
    const report = await getFindings(engine, directory);
    return { total: report.findings.length, findings: all ? report.findings : report.suggestions };
  },
});

function toCompactRow({ path, state, reads, heat, lastRead, loading, coverage }: DocStatus) {
  const seen = coverage && `${getPercentSeen(coverage)}%`;
  return { path, state, reads, heat: Math.round(heat * 100) / 100, lastRead, loading, seen };
}
