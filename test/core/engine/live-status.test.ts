import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../../src/core/engine/engine';
import { forgetProject } from '../../../src/core/engine/forget';
import { getStatus } from '../../../src/core/engine/status';
import { DAY_MS } from '../../../src/core/util/time';
import { applyPatch, deserializePatch, type VersionedStatus } from '../../../src/core/engine/services/status-patch';
import { getCachedStatus, getStatusPatch } from '../../../src/core/engine/live-status';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

test('a patch contains only the changed rows, and applying it yields the full status', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'a.md': '# A\n', 'b.md': '# B\n', 'c.md': '# C\n' });
  const session = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('a.md');
  let now = Date.now();
  let engine = new Engine({ env: sandbox.env, now: () => now });
  let receivedStatus: VersionedStatus | undefined;
  const fetchChangedPaths = async () => {
    engine.invalidate();
    const patch = await deserializePatch(await getStatusPatch(engine, root, receivedStatus?.version));
    receivedStatus = applyPatch(receivedStatus, patch);
    return patch.changedDocs.map(([, row]) => row.path);
  };

  expect(await fetchChangedPaths()).toEqual(['a.md', 'b.md', 'c.md']);
  now += 60_000;
  session.addRead('b.md');
  expect(await fetchChangedPaths()).toEqual(['b.md']);
  now += DAY_MS;
  expect(await fetchChangedPaths()).toEqual(['a.md', 'b.md']);
  rmSync(join(root, 'b.md'));
  expect(await fetchChangedPaths()).toEqual(['c.md']);
  expect(receivedStatus?.status).toEqual(await getStatus(engine, root));

  // Simulate a worker restart.
  engine = new Engine({ env: sandbox.env, now: () => now });
  expect(await fetchChangedPaths()).toEqual(['a.md', 'c.md']);
});

test('a patch with thousands of rows is transferred completely', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles(
    'shop',
    Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`${index}.md`, ''])),
  );
  const engine = sandbox.createEngine();
  const receivedStatus = applyPatch(undefined, await deserializePatch(await getStatusPatch(engine, root, undefined)));
  expect(receivedStatus.status).toEqual(await getStatus(engine, root));
});

describe('status cache', () => {
  async function createFixture() {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ 'a.md': '# Private heading\n\nText.\n' });
    const session = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('a.md');
    const engine = sandbox.createEngine();
    expect(getCachedStatus(engine, root)).toBeUndefined();
    await getStatusPatch(engine, root, undefined);
    return { sandbox, root, session, engine };
  }

  test('is available to the next window, and contains no doc text', async () => {
    const { sandbox, root, session, engine } = await createFixture();
    await engine.close();
    session.addRead('a.md');
    const { docs } = applyPatch(
      undefined,
      await deserializePatch(getCachedStatus(sandbox.createEngine(), root)!),
    ).status;
    expect(docs).toMatchObject([{ path: 'a.md', reads: 1 }]);
    expect(sandbox.findStoredFilesContaining('Private heading')).toEqual([]);
  });

  test('is not saved after another process has erased the project', async () => {
    const { sandbox, root, session, engine } = await createFixture();
    await forgetProject(sandbox.createEngine(), root);
    await engine.close();
    expect(getCachedStatus(sandbox.createEngine(), root)).toBeUndefined();
    for (const text of ['a.md', session.session]) expect(sandbox.findStoredFilesContaining(text)).toEqual([]);
  });

  test('throws after the project is excluded', async () => {
    const { sandbox, root, engine } = await createFixture();
    await engine.close();
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [root] }) });
    expect(() => getCachedStatus(sandbox.createEngine(), root)).toThrow('is excluded');
  });
});
