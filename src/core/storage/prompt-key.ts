import { createHmac, createSecretKey, randomBytes, type KeyObject } from 'node:crypto';
import { mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { listDirectory, removeDirectory, writePrivateFile } from '../fs/files';
import type { Step } from '../model/events';
import { isReadOnlyError, wrapFileError } from '../util/errors';

/** The id of a prompt that the log gives no id: its position, followed by a hash of its text. */
const TEXT_HASH_IN_ID_PATTERN = /(?<=:\d+:)[\da-f]{10}$/;

/**
 * Returns the store's key, creating it if necessary. The key is the name of the only file in a directory, because
 * renaming a directory fails if the target is not empty: of several concurrent processes, exactly one succeeds.
 */
function ensureKey({ dataDirectory }: AppPaths): string {
  const directory = join(dataDirectory, 'prompt-key');
  const readKey = () => listDirectory(directory).find(({ name }) => /^[\da-f]{32}$/.test(name))?.name;
  const existingKey = readKey();
  if (existingKey) return existingKey;
  const key = randomBytes(16).toString('hex');
  try {
    wrapFileError(`write ${directory}`, () => {
      mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
      const temporaryDirectory = mkdtempSync(`${directory}.`);
      try {
        writePrivateFile(join(temporaryDirectory, key), '');
        renameSync(temporaryDirectory, directory);
      } finally {
        removeDirectory(temporaryDirectory);
      }
    });
  } catch (error) {
    // Nothing is stored in a read-only directory, so the key need not persist.
    if (!readKey() && !isReadOnlyError(error)) throw error;
  }
  return readKey() ?? key;
}

/** Replaces the plain prompt hashes of steps with hashes that cannot be computed without the store's key. */
export class PromptHasher {
  private key: KeyObject | undefined;

  constructor(private readonly appPaths: AppPaths) {}

  applyKey<KeyedStep extends Step>(step: KeyedStep): KeyedStep {
    const id = step.id.at(-11) === ':' ? step.id.replace(TEXT_HASH_IN_ID_PATTERN, this.computeKeyedHash) : step.id;
    if (id === step.id && !hasPromptHash(step)) return step;
    const events = step.events.map((event) =>
      event.kind === 'prompt' && event.hash ? { ...event, hash: this.computeKeyedHash(event.hash) } : event,
    );
    return { ...step, id, events };
  }

  private readonly computeKeyedHash = (hash: string): string =>
    createHmac('sha256', (this.key ??= createSecretKey(ensureKey(this.appPaths), 'utf8')))
      .update(hash)
      .digest('hex')
      .slice(0, 10);
}

export const hasPromptHash = ({ events }: Step): boolean =>
  events.some((event) => event.kind === 'prompt' && event.hash !== undefined);

export function removePromptHashes<HashedStep extends Step>(step: HashedStep): HashedStep {
  if (!hasPromptHash(step)) return step;
  return { ...step, events: step.events.map((event) => (event.kind === 'prompt' ? { kind: 'prompt' } : event)) };
}
