import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getStatus } from '../../../src/core/engine/status';
import { ingestEvent } from '../../../src/core/engine/timeline';
import { notifyFileRenamed } from '../../../src/core/engine/watch';
import { Sandbox } from '../../support/sandbox';
import { getReadCounts, loadStatus } from '../../support/status';
import { deleteCache, removePath, runCliUntilKilled } from '../../support/stored-files';
import { TranscriptBuilder } from '../../support/transcript-builder';

const OPERATION_COUNT = 20;
const NOW = new Date(Date.now() + 3_600_000).toISOString();

/** A real project and store, and the read counts that they must produce. */
class Scenario {
  readonly sandbox = new Sandbox();
  readonly docs = ['a', 'b', 'c'].map((name) => ({ path: `docs/${name}.md`, text: `# About ${name}\n`, reads: 0 }));
  readonly root = this.sandbox.createRepository(Object.fromEntries(this.docs.map(({ path, text }) => [path, text])));
  /** Stands for an editor window, which stays open while other processes use the store. */
  readonly engine = this.sandbox.createEngine(NOW);
  log = new TranscriptBuilder(this.sandbox, this.root);
  private nameCount = 0;

  getDoc(index: number) {
    return this.docs[index % this.docs.length];
  }

  createName(): string {
    return `name-${this.nameCount++}`;
  }

  appendRead(index: number): void {
    this.log.addRead(this.getDoc(index).path, { numLines: 1, totalLines: 1 });
    this.getDoc(index).reads++;
  }

  moveDoc(index: number): [from: string, to: string] {
    const doc = this.getDoc(index);
    const from = doc.path;
    doc.path = `docs/${this.createName()}.md`;
    fs.renameSync(join(this.root, from), join(this.root, doc.path));
    return [from, doc.path];
  }
}

const OPERATIONS: Record<string, (scenario: Scenario, index: number) => unknown> = {
  append: (scenario, index) => scenario.appendRead(index),
  appendAndKill(scenario, index) {
    scenario.appendRead(index);
    runCliUntilKilled(scenario.sandbox, scenario.root, ['status'], 1 + index);
  },
  ingest(scenario, index) {
    scenario.getDoc(index).reads++;
    return ingestEvent(scenario.sandbox.createEngine(), scenario.root, {
      t: 'read',
      path: scenario.getDoc(index).path,
    });
  },
  renameInGit(scenario, index) {
    scenario.sandbox.commitAll(scenario.root, 'Save');
    scenario.moveDoc(index);
    scenario.sandbox.commitAll(scenario.root, 'Rename');
  },
  renameInEditor: (scenario, index) => notifyFileRenamed(scenario.engine, scenario.root, ...scenario.moveDoc(index)),
  cloneShallow(scenario) {
    const { sandbox, root } = scenario;
    const origin = join(sandbox.home, scenario.createName());
    sandbox.commitAll(root, 'Save');
    fs.renameSync(root, origin);
    sandbox.runGit(sandbox.home, ['clone', '-q', '--no-local', '--depth', '1', origin, root]);
  },
  deleteCache: ({ sandbox }) => deleteCache(sandbox),
  expireLog(scenario) {
    removePath(scenario.log.file);
    scenario.log = new TranscriptBuilder(scenario.sandbox, scenario.root);
  },
};

test.each([1, 2, 3])(
  'counts match the model and the cache changes no answer, with seed %i',
  async (seed) => {
    const scenario = new Scenario();
    const { sandbox, root, engine, docs } = scenario;
    const operationArbitrary = fc.tuple(fc.constantFrom('append', 'append', ...Object.keys(OPERATIONS)), fc.nat(5));
    const history: string[] = [];
    for (const [name, index] of await fc.sample(operationArbitrary, {
      seed,
      numRuns: OPERATION_COUNT,
      unbiased: true,
    })) {
      history.push(`${name}(${index})`);
      await OPERATIONS[name](scenario, index);
      const status = await loadStatus(sandbox, root, NOW);
      expect(getReadCounts(status), history.join(' ')).toEqual(getReadCounts({ docs }));
      engine.invalidate();
      expect(await getStatus(engine, root), history.join(' ')).toEqual(status);
      if (index > 1) continue;
      deleteCache(sandbox);
      expect(await loadStatus(sandbox, root, NOW), history.join(' ')).toEqual(status);
    }
  },
  120_000,
);
