import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Engine } from '../../../src/core/engine/engine';
import { getStatus, type StatusReport } from '../../../src/core/engine/status';
import { applyPatch, type VersionedStatus } from '../../../src/core/engine/services/status-patch';
import { getStatusTracker, StatusTracker } from '../../../src/core/engine/services/status-tracker';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const NOW = Date.now() + 3_600_000;
const TEXT = '# A\n\n## One\n\ntext\n\n## Two\n\ntext\n';
const PATHS = ['a.md', 'docs/b.md', 'docs/deep/c.md', 'gone/deleted.md', 'src/app.ts'];

interface TestContext {
  root: string;
  sandbox: Sandbox;
}

/** The operations that can occur while the editor is open, including those that reclassify earlier events. */
const OPERATIONS: Record<string, (context: TestContext, log: TranscriptBuilder, path: string) => unknown> = {
  read: (_, log, path) => log.addRead(path, { startLine: 1, numLines: 5, totalLines: 9 }),
  edit: (_, log, path) => log.addEdit(path),
  'search of a deleted directory': (_, log) => log.addGrep('x', 'gone'),
  'trigger-tree event, possibly before its log': ({ root }, log, path) => {
    const event = { t: 'read', path, sessionIndex: log.session, ts: new Date(NOW - 7_200_000).toISOString() };
    appendFileSync(join(root, '.trigger-tree/history.jsonl'), `${JSON.stringify(event)}\n`);
  },
  'the original of a log is found': ({ sandbox, root }, log, path) => {
    const original = new TranscriptBuilder(sandbox, root);
    const shiftTimestamp = (_: string, time: string) => `"timestamp":"${new Date(Date.parse(time) - 1).toISOString()}"`;
    const text = readFileSync(log.addRead(path).file, 'utf8').replace(/"timestamp":"([^"]+)"/g, shiftTimestamp);
    writeFileSync(original.file, text.replaceAll(log.session, original.session));
  },
};

test('an incrementally updated status equals a fully recomputed status', async () => {
  const operationArbitrary = fc.tuple(
    fc.constantFrom(...Object.keys(OPERATIONS)),
    fc.nat(2),
    fc.constantFrom(...PATHS),
  );
  const property = fc.property(fc.array(operationArbitrary, { minLength: 12, maxLength: 12 }), async (operations) => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('shop', {
      'a.md': TEXT,
      'docs/b.md': TEXT,
      'docs/deep/c.md': TEXT,
      'src/app.ts': '',
    });
    mkdirSync(join(root, '.trigger-tree'));
    const logs = [0, 1, 2].map((minutes) => new TranscriptBuilder(sandbox, root, Date.now() + minutes * 60_000));
    // Write the oldest event first, because adding an even older event forces a full recomputation.
    new TranscriptBuilder(sandbox, root, NOW - 9_000_000).addPrompt('Go');
    const createEngine = () => new Engine({ env: sandbox.env, now: () => NOW });
    const engine = createEngine();
    let previousStatus: VersionedStatus | undefined;
    for (const [operationName, sessionIndex, path] of operations) {
      OPERATIONS[operationName]({ root, sandbox }, logs[sessionIndex], path);
      engine.changes.emit('logs');
      const patch = await getStatusTracker(engine).getPatch(engine.openProject(root), previousStatus?.version);
      previousStatus = applyPatch(previousStatus, patch);
      expect(previousStatus.status).toEqual(await getStatus(createEngine(), root));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
});

test('a read does not rebuild the rows of other docs', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'a.md': TEXT, 'b.md': TEXT });
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('a.md');
  const engine = sandbox.createEngine();
  const computedStatuses: StatusReport[] = [];
  const tracker = new StatusTracker(engine, { recordStatus: (_, status) => computedStatuses.push(status) });
  const { version } = await tracker.getPatch(engine.openProject(root), undefined);
  log.addRead('b.md');
  engine.changes.emit('logs');
  await tracker.getPatch(engine.openProject(root), version);
  const [unchangedRow, updatedRow] = computedStatuses[1].docs;
  expect(unchangedRow).toBe(computedStatuses[0].docs[0]);
  expect(updatedRow.reads).toBe(1);
});
