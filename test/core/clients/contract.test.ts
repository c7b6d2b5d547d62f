import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { build } from 'esbuild';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CLIENT_ADAPTERS } from '../../../src/core/clients/registry';
import type { ClientAdapter } from '../../../src/core/clients/shared/client-adapter';
import type { ReadRequest } from '../../../src/core/clients/shared/session-storage';
import { getLatestTask, getPromptText } from '../../../src/core/engine/activity';
import { normalizePath } from '../../../src/core/fs/paths';
import { createDiskFileTree } from '../../../src/core/ingestion/disk-file-tree';
import type { Message, Step } from '../../../src/core/model/events';
import { findProject } from '../../../src/core/projects/project';
import { ProjectPathResolver } from '../../../src/core/projects/project-path-resolver';
import { Sandbox } from '../../support/sandbox';
import { getReadCounts, loadStatus } from '../../support/status';
import type { ClientRecording } from './client-recording';

async function importRecordings({ id }: ClientAdapter): Promise<ClientRecording[]> {
  const file = join(import.meta.dirname, 'recorded', `${id}.ts`);
  return existsSync(file) ? (await import(file)).RECORDINGS : [];
}

function installRecording(adapter: ClientAdapter, recording: ClientRecording) {
  const sandbox = new Sandbox();
  const root = recording.install(sandbox);
  const logs = sandbox.createEngine().catalog.listLogs();
  const files = [...new Set(logs.flatMap((log) => (log.adapter.id === adapter.id ? log.file : [])))];
  expect(files).not.toEqual([]);
  const fileTree = createDiskFileTree(
    new ProjectPathResolver(findProject(root, sandbox.createEngine().appPaths), [], []),
    root,
  );

  /** Creates a reader that, like ingestion, serialises its cursors and retains the first item with each id. */
  function createStoreReader(file: string) {
    const items = { steps: new Map<string, Step>(), messages: new Map<string, Message>() };
    const diagnosticsByKey = new Map<string, unknown>();
    const callerStatesByKey = new Map<string, string[]>();
    const cursorsByKey = new Map<string, Buffer>();

    async function readNewItems(overrides: ReadRequest = {}) {
      for (const { key } of adapter.listSessions(file).sessions) {
        let stepIds: string[] = [];
        const emit = (step: Step) => {
          if (!stepIds.includes(step.id)) stepIds = [...stepIds, step.id];
          if (!items.steps.has(step.id)) items.steps.set(step.id, step);
        };
        const { cursor, skipped } = await adapter.readSession(
          { file, key },
          {
            cursor: cursorsByKey.has(key) ? deserialize(cursorsByKey.get(key)!) : undefined,
            steps: { fileTree, home: normalizePath(sandbox.home), emit },
            onMessage: (message) => items.messages.has(message.id) || items.messages.set(message.id, message),
            onToolError() {},
            callerState: { save: () => stepIds, restore: (state) => void (stepIds = state as string[]) },
            ...overrides,
          },
        );
        cursorsByKey.set(key, serialize(cursor));
        diagnosticsByKey.set(key, skipped);
        callerStatesByKey.set(key, stepIds);
      }
    }
    return { readNewItems, cursorsByKey, output: { ...items, diagnosticsByKey, callerStatesByKey } };
  }
  return { sandbox, root, files, createStoreReader };
}

describe.each(CLIENT_ADAPTERS)('$displayName', async (adapter) => {
  const recordings = await importRecordings(adapter);

  test(`has a recording in recorded/${adapter.id}.ts`, () => {
    expect(recordings).not.toEqual([]);
  });

  test.each(recordings)('$name gives the expected reads', async (recording) => {
    const { sandbox, root } = installRecording(adapter, recording);
    const status = await loadStatus(sandbox, root);
    expect(getReadCounts(status)).toEqual(recording.expectedReadCounts);
    expect(status.skipped).toEqual([]);
  });

  test.each(recordings.slice(0, 1))('$name has the prompt of its latest task', async (recording) => {
    const { sandbox, root } = installRecording(adapter, recording);
    const engine = sandbox.createEngine();
    expect(await getPromptText(engine, root, (await getLatestTask(engine, root))!)).toMatch(/\w+ \w+/);
  });

  test.each(recordings)('$name gives the same items incrementally, with no text in a cursor', async (recording) => {
    const { files, createStoreReader } = installRecording(adapter, recording);
    const messageTexts: string[] = [];
    for (const file of files) {
      const [fullReader, incrementalReader] = [createStoreReader(file), createStoreReader(file)];
      await fullReader.readNewItems();
      for (const writeState of recording.iterateStoreWrites(file)) {
        writeState();
        await incrementalReader.readNewItems();
        const cursors = Array.from(incrementalReader.cursorsByKey.values(), (cursor) => deserialize(cursor));
        const cursorText = inspect(cursors, { depth: null, maxArrayLength: null, maxStringLength: null });
        expect(cursorText).not.toMatch(recording.privateTextPattern);
      }
      expect(incrementalReader.output).toEqual(fullReader.output);
      messageTexts.push(...fullReader.output.messages.values().map(({ text }) => text));
    }
    expect(messageTexts.join('\n')).toMatch(recording.privateTextPattern);
  });

  test.each(recordings)('$name never throws for a corrupt or deleted store', async (recording) => {
    const { files, createStoreReader } = installRecording(adapter, recording);
    const contents = files.map((file) => readFileSync(file));
    const garbage = fc.oneof(
      fc.uint8Array(),
      fc.json({ maxDepth: 3 }).map((json) => Buffer.from(`\n${json}\n`)),
    );
    const corruption = fc.record({
      index: fc.nat(files.length - 1),
      offsetRatio: fc.nat(10).map((tenths) => tenths / 10),
      garbage,
      isTruncated: fc.boolean(),
    });
    const property = fc.asyncProperty(corruption, async ({ index, offsetRatio, garbage, isTruncated }) => {
      const [file, content] = [files[index], contents[index]];
      writeFileSync(file, content);
      const reader = createStoreReader(file);
      await reader.readNewItems();
      const offset = Math.floor(content.length * offsetRatio);
      const tail = content.subarray(isTruncated ? content.length : offset);
      writeFileSync(file, Buffer.concat([content.subarray(0, offset), garbage, tail]));
      await reader.readNewItems();
      await reader.readNewItems({ cursor: undefined, isSample: true });
      adapter.isIdle(file);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });

    const file = files[0];
    writeFileSync(file, contents[0]);
    const [{ key }] = adapter.listSessions(file).sessions;
    rmSync(file);
    expect(adapter.listSessions(file).sessions).toEqual([]);
    expect(await adapter.readSession({ file, key }, { onMessage() {} })).toMatchObject({ hasFailed: true });
  });
});

test('importing the registry loads no parser and no shell interpreter', async () => {
  // Without the build's plugin, esbuild does not follow the registry's glob import.
  const entryPoints = ['registry', ...CLIENT_ADAPTERS.map(({ id }) => `${id}/adapter`)].map(
    (name) => `src/core/clients/${name}.ts`,
  );
  const { metafile } = await build({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
  });
  const loadedFiles = new Set(entryPoints);
  for (const file of loadedFiles)
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind !== 'dynamic-import') loadedFiles.add(path);
  const isParserFile = (file: string) => /^src\/core\/(shell\/|clients\/[^/]+\/parser\.ts)/.test(file);
  expect(Object.keys(metafile.inputs).filter(isParserFile)).not.toEqual([]);
  expect([...loadedFiles].filter(isParserFile)).toEqual([]);
});
