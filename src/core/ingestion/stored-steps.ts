import { join } from 'node:path';
import { hasPromptHash, removePromptHashes } from '../storage/prompt-key';
import { getSegmentCreationTime, type SegmentStore } from '../storage/segment-store';
import type { StoredStep } from '../storage/step-store';
import { isKnownEvent } from '../usage/table-schema';
import type { SkippedInput } from '../util/errors';

/** What is known about a segment whose steps are in the event table. */
export interface LoadedSegment {
  fileVersion: string | undefined;
  /** It has an earlier format, or contains prompt hashes although they are disabled. */
  needsRewrite: boolean;
  lostCount: number;
  skipped: SkippedInput[];
}

/** Keeps the event table consistent with a directory of step segments. `segments` is cached with the table. */
export class StoredSteps {
  constructor(
    private readonly store: SegmentStore<StoredStep>,
    private readonly segments: Map<string, LoadedSegment>,
    private readonly shouldStorePromptHashes: boolean,
  ) {}

  /**
   * Passes the steps of new segments to `visit`. Returns `false` if a loaded segment was modified, or deleted without a
   * replacement: the table then contains steps that are no longer stored.
   */
  loadNewSegments(visit: (step: StoredStep) => void): boolean {
    const previousNames = new Set(this.segments.keys());
    const replacedNames = new Set<string>();
    const names = this.store.visitNewSegments(this.segments, (name, segment) => {
      const { records, lostCount, skipped } = segment;
      let needsRewrite = segment.isOutdated;
      for (const { item: step, line } of records) {
        const events = step.events.filter(isKnownEvent);
        if (events.length < step.events.length)
          skipped.push({ file: join(this.store.directory, name), line, reason: 'an event has an unknown "kind"' });
        step.events = events;
        needsRewrite ||= !this.shouldStorePromptHashes && hasPromptHash(step);
        visit(this.shouldStorePromptHashes ? step : removePromptHashes(step));
      }
      this.segments.set(name, { fileVersion: this.store.getSegmentVersion(name), needsRewrite, lostCount, skipped });
      if (lostCount === 0) for (const replacedName of segment.replaces) replacedNames.add(replacedName);
    });
    let isConsistent = true;
    for (const [name, { fileVersion }] of this.segments) {
      const exists = names.includes(name);
      if (!exists) this.segments.delete(name);
      if (previousNames.has(name))
        isConsistent &&= exists ? fileVersion === this.store.getSegmentVersion(name) : replacedNames.has(name);
    }
    return isConsistent;
  }

  /** Stores `steps`, which must already be in the table. */
  addSegment(steps: StoredStep[]): void {
    this.registerSegment(this.store.addSegment(steps));
  }

  listSkippedInputs(): SkippedInput[] {
    return [...this.segments.values()].flatMap(({ skipped }) => skipped);
  }

  /** Reads all stored steps from disk. */
  visitSteps(visit: (step: StoredStep) => void): void {
    this.store.readNewSegments(new Map(), visit);
  }

  /**
   * Stops reporting a damaged segment if at least as many older steps as it lost were restored from the logs.
   * `restoredTimestamps` are those of the steps that were missing from the table.
   */
  completeRepairs(restoredTimestamps: number[]): void {
    const remainingTimestamps = restoredTimestamps.toSorted((a, b) => a - b);
    for (const name of [...this.segments.keys()].sort()) {
      const { lostCount } = this.segments.get(name)!;
      if (lostCount === 0 || !(remainingTimestamps[lostCount - 1]! <= getSegmentCreationTime(name))) continue;
      remainingTimestamps.splice(0, lostCount);
      this.replaceSegments([name], undefined, lostCount);
    }
  }

  /**
   * Migrates segments, removes disabled prompt hashes and compacts small segments. If `isCurrent` is given, all
   * segments are rewritten without the readings that it rejects. Returns whether any segment changed.
   */
  rewriteSegments(isCurrent?: (step: StoredStep) => boolean): boolean {
    const selectNames = (predicate: (segment: LoadedSegment) => boolean) =>
      [...this.segments].flatMap(([name, segment]) => (predicate(segment) ? name : []));
    const rewrittenNames = selectNames(({ needsRewrite, skipped }) => needsRewrite || (!!isCurrent && !skipped.length));
    for (const name of rewrittenNames) this.replaceSegments([name], isCurrent);
    const smallNames = this.store.selectSegmentsToCompact(selectNames(({ skipped }) => skipped.length === 0));
    if (smallNames.length > 0) this.replaceSegments(smallNames);
    return rewrittenNames.length + smallNames.length > 0;
  }

  private replaceSegments(names: string[], isCurrent?: (step: StoredStep) => boolean, repairedCount = 0): void {
    const transform = (steps: StoredStep[]) => {
      const currentSteps = isCurrent ? steps.filter(isCurrent) : steps;
      return this.shouldStorePromptHashes ? currentSteps : currentSteps.map(removePromptHashes);
    };
    const isIntact = names.every((name) => {
      const { skipped, fileVersion } = this.segments.get(name)!;
      return skipped.length === 0 && fileVersion === this.store.getSegmentVersion(name);
    });
    const newName = this.store.replaceSegments(names, transform, repairedCount);
    if (!newName) return;
    // Otherwise the next sync loads the new segment, and so reports its problems under its name.
    if (isIntact) this.registerSegment(newName);
    for (const name of names) this.segments.delete(name);
  }

  private registerSegment(name: string): void {
    const fileVersion = this.store.getSegmentVersion(name);
    this.segments.set(name, { fileVersion, needsRewrite: false, lostCount: 0, skipped: [] });
  }
}
