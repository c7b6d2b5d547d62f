import { expect, test } from 'vitest';
import { redactSecrets } from '../../src/core/text/redact';
import { connectToDogear } from '../support/mcp-client';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { computePercentile, createPicker, createRandom, measureMs, reportMetric, SEED, timeCli } from './measure';

const LIBRARIES = 'next react vue express fastify prisma zod redis pg vite jest lodash axios stripe'.split(' ');
const WORDS = 'cart invoice ledger locale queue refund retry schema scroll session tenant upload webhook'.split(' ');
const random = createRandom(SEED);
const pickRandom = createPicker(random);
const generatePhrase = (length: number) => Array.from({ length }, () => pickRandom(WORDS)).join(' ');

/** Each project has a manifest, three sessions of about 200 KB and 20 observations. */
function createProjects(projectCount: number) {
  const sandbox = new Sandbox();
  const roots = Array.from({ length: projectCount }, (_, index) => {
    const dependencies = Object.fromEntries(Array.from({ length: 6 }, () => [pickRandom(LIBRARIES), '1']));
    const root = sandbox.createRepository(
      { 'package.json': JSON.stringify({ dependencies }), 'README.md': `# ${generatePhrase(3)}` },
      `code/p${index}`,
    );
    for (let session = 0; session < 3; session++) {
      const log = new TranscriptBuilder(sandbox, root).addPrompt(generatePhrase(10));
      for (let call = 0; call < 10; call++) {
        log
          .addEdit(`src/${pickRandom(WORDS)}/${pickRandom(WORDS)}.ts`)
          .addBashCall('npm test', `${generatePhrase(2500)}\n1 failed`, call % 2);
      }
    }
    const observations = Array.from(
      { length: 20 },
      (_, number) => `### [${number + 1}] 2026-05-02 | decision | ${generatePhrase(4)}\n**Why:** ${generatePhrase(30)}`,
    );
    sandbox.writeFiles(sandbox.claudeDirectory, {
      [`memory/projects/p${index}.observations.md`]: `## Details\n${observations.join('\n')}`,
    });
    return root;
  });
  const config = { projects: Object.fromEntries(roots.map((path, index) => [`p${index}`, { path }])) };
  sandbox.writeFiles(sandbox.claudeDirectory, { 'memory/memory-config.json': JSON.stringify(config) });
  return { sandbox, root: roots[0] };
}

test('the project graph', async () => {
  const baselineMsByLabel = new Map<string, number>();
  for (const projectCount of [50, 500]) {
    const { sandbox, root } = createProjects(projectCount);
    const reportDuration = (label: string, ms: number, maxMs?: number) => {
      reportMetric(`${projectCount} projects: ${label}`, ms, 'ms', {
        max: baselineMsByLabel.has(label) ? Math.round(baselineMsByLabel.get(label)! * 12) : maxMs,
      });
      baselineMsByLabel.set(label, ms);
    };
    const timeCommand = (args: string[], runCount = 3) => timeCli(sandbox, root, args, { runCount });

    reportDuration('uses:redis before any index', timeCommand(['search', 'uses:redis'], 1).ms);
    reportDuration('index all', timeCommand(['projects', '--reindex'], 1).ms);
    reportDuration('list a fresh graph', timeCommand(['projects']).ms);
    const { callTool } = await connectToDogear(sandbox, root, '--all-projects');
    for (const query of ['which projects use redis', 'what have I learned about webhook retry']) {
      const { ms, stdout } = timeCommand(['search', query, '--json']);
      expect(JSON.parse(stdout).summary.projects.length).toBeGreaterThan(1);
      reportDuration(`"${query}", CLI`, ms, 500);
      const durationsMs = [];
      for (let run = 0; run < 7; run++) durationsMs.push(await measureMs(() => callTool('search', { query })));
      reportDuration(`"${query}", MCP`, computePercentile(durationsMs, 0.5), 500);
    }
  }
});

test('redaction', async () => {
  const generateMessage = () =>
    `${generatePhrase(25)} in src/${pickRandom(WORDS)}/${pickRandom(WORDS)}-${pickRandom(WORDS)}.ts, with a token: ${pickRandom(WORDS)}.`;
  const messages = Array.from({ length: 45_000 }, generateMessage);
  reportMetric('redact 10 MB in 45,000 messages', await measureMs(() => messages.map(redactSecrets)), 'ms', {
    max: 1000,
  });
});
