import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { forgetTriggers, listTriggers, scanForTriggers } from '../../../src/core/engine/recall';
import { createRecallFixture, createTriggerEntry } from './support';

const DOCS = {
  'api/refunds.md': '# Refunds\n\nA refund is idempotent.\n',
  'web/queue.md': '# Retry queue\n\nJitter.\n',
};

test('a sparse checkout retains the triggers of omitted files, but not of deleted ones', async () => {
  const triggers = { 'web/queue.md': createTriggerEntry('retry'), 'deleted.md': createTriggerEntry('old') };
  const { sandbox, root, engine } = createRecallFixture(triggers, DOCS);
  await scanForTriggers(engine, root);
  sandbox.commitAll(root, 'Scan');
  sandbox.runGit(root, ['sparse-checkout', 'set', 'api', '.claude']);
  expect((await scanForTriggers(engine, root)).removed).toBe(0);
  expect(forgetTriggers(engine, root).triggers).toMatchObject([{ path: 'deleted.md', state: 'gone' }]);
  expect(listTriggers(engine, root, { pattern: 'web' }).triggers).toMatchObject([
    { model: 'local', state: 'unknown' },
    { model: 'sonnet', state: 'unknown' },
  ]);
});

test('a shallow clone retains a trigger that is older than its history', () => {
  const { sandbox, root, engine } = createRecallFixture({ 'web/queue.md': createTriggerEntry('retry') }, DOCS);
  sandbox.commitAll(root, 'Later');
  sandbox.runGit(sandbox.home, ['clone', '-q', '--depth', '1', pathToFileURL(root).href, 'shallow']);
  const clone = join(sandbox.home, 'shallow');
  expect(forgetTriggers(engine, clone).triggers).toEqual([]);
  expect(listTriggers(engine, clone).triggers).toMatchObject([{ state: 'unknown' }]);
});
