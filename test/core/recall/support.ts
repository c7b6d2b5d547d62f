import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Sandbox, type FileContents } from '../../support/sandbox';

export const TRIGGERS_FILE = '.claude/triggers.json';
export const INDEX_FILE = '.claude/recall-index.json';
export const NOW = '2027-01-31T12:00:00.000Z';

/** Creates a version 2 entry with one model. */
export const createTriggerEntry = (phrase: string, convergence: string[] = [], model = 'sonnet') => ({
  models: { [model]: { phrase, samples: [], convergence, confidence: 0.9, phases: 1 } },
  scannedAt: '2026-05-01T09:00:00.000Z',
});

export const serializeTriggers = (triggers: object) => JSON.stringify({ version: 2, triggers }, null, 2);

/** Creates a repository with `triggers`, given as entries or as the file's text. */
export function createRecallFixture(triggers: object | string | undefined, files: FileContents = {}) {
  const sandbox = new Sandbox();
  const text = typeof triggers === 'object' ? serializeTriggers(triggers) : triggers;
  const root = sandbox.createRepository({ ...files, ...(text !== undefined && { [TRIGGERS_FILE]: text }) });
  const readProjectFile = (path: string) => readFileSync(join(root, path), 'utf8');
  return {
    sandbox,
    root,
    engine: sandbox.createEngine(NOW),
    readProjectFile,
    readJsonFile: (path: string) => JSON.parse(readProjectFile(path)),
  };
}
