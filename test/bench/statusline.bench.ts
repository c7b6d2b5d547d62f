import { rmSync } from 'node:fs';
import { test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { createRandom, reportMetric, SEED, timeCli, timeNode } from './measure';

const DOCS = Array.from({ length: 300 }, (_, index) => `docs/part-${index % 20}/page-${index}.md`);
const RUN_COUNT = 15;

test.each([200, 2000])('the status line in a session of %i tool calls', (callCount) => {
  const random = createRandom(SEED);
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(Object.fromEntries(DOCS.map((path) => [path, '# Page\n\nText.\n'])));
  for (let sessionIndex = 0; sessionIndex < callCount / 4; sessionIndex++)
    new TranscriptBuilder(sandbox, root).addPrompt('earlier').addRead(DOCS[0]);
  const log = new TranscriptBuilder(sandbox, root, Date.now());
  for (let call = 0; call < callCount; call++) {
    if (call % 20 === 0) log.addPrompt('next');
    if (random() < 0.2) log.addRead(DOCS[Math.floor(random() * 100)]);
    else log.addBashCall(`grep -rn name${call} src | head -40`, 'src/app.ts:1:const name = 1;\n'.repeat(150));
  }

  const input = JSON.stringify({ session_id: log.session, transcript_path: log.file, cwd: root });
  const timeStatusLine = (beforeRun: () => void, runCount = RUN_COUNT) =>
    timeCli(sandbox, root, ['statusline'], { input, runCount, beforeRun }).ms;
  let nextUnreadIndex = 100;
  const formatLabel = (scenario: string) => `statusline, ${callCount} calls: ${scenario}`;
  reportMetric('node alone', timeNode(sandbox, root, ['-e', ''], { runCount: RUN_COUNT }).ms, 'ms');
  reportMetric(
    formatLabel('with no cache'),
    timeStatusLine(() => rmSync(sandbox.dogearDirectory, { recursive: true, force: true }), 3),
    'ms',
  );
  reportMetric(
    formatLabel('after a command'),
    timeStatusLine(() => log.addBashCall('ls src | head', 'app.ts')),
    'ms',
    { max: 100 },
  );
  reportMetric(
    formatLabel('after a new doc'),
    timeStatusLine(() => log.addRead(DOCS[nextUnreadIndex++])),
    'ms',
    { max: 100 },
  );
});
