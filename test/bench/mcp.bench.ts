import { afterAll, test } from 'vitest';
import { connectToDogear } from '../support/mcp-client';
import { Sandbox } from '../support/sandbox';
import { computePercentile, measureMs, reportMetric, SEED } from './measure';
import { createIndexedHome } from './workloads/indexed-home';

const CALL_COUNT = 9;
const MAX_SCALED_MS_BY_TOOL: Record<string, number> = { search: 50, doc_status: 50 };

afterAll(() => Sandbox.removeAll());

/** Measures each tool's median response time through a real MCP client, on a home directory that is already indexed. */
async function timeTools(scale: number): Promise<Map<string, number>> {
  const { sandbox, root, generateQuery } = createIndexedHome(scale, SEED);
  const durationMsByTool = new Map<string, number>();
  const start = performance.now();
  const { callTool } = await connectToDogear(sandbox, root, '--all-projects');
  durationMsByTool.set('start', performance.now() - start);
  const { results } = await callTool('search', { query: 'type:decision' });
  const inputFactories: Record<string, (run: number) => object> = {
    search: () => ({ query: generateQuery() }),
    get_details: (run) => ({ ids: [results[run].id] }),
    projects: () => ({}),
    recall_lookup: () => ({ term: 'refund' }),
    doc_status: () => ({}),
    suggestions: () => ({}),
    remember: (run) => ({ summary: `Refund number ${run} is retried` }),
  };
  for (const [tool, createInput] of Object.entries(inputFactories)) {
    const samples = [];
    for (let run = 0; run < CALL_COUNT; run++) samples.push(await measureMs(() => callTool(tool, createInput(run))));
    durationMsByTool.set(tool, computePercentile(samples, 0.5));
  }
  return durationMsByTool;
}

test('every MCP tool, with 1,000 docs, 100,000 events and 10,000 entries, and with ten times that', async () => {
  const [baselineMsByTool, scaledMsByTool] = [await timeTools(1), await timeTools(10)];
  for (const [tool, ms] of baselineMsByTool) {
    reportMetric(`MCP ${tool}`, ms, 'ms');
    reportMetric('  with ten times the input', scaledMsByTool.get(tool)!, 'ms', {
      max: MAX_SCALED_MS_BY_TOOL[tool] ?? Math.ceil(12 * ms),
    });
  }
});
