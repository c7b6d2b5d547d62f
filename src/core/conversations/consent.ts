import type { AppPaths } from '../config/app-paths';
import { readUserSettings } from '../config/user-settings';
import { eraseConversations, ErasureGuard, getWithdrawalMarker } from '../storage/erasure';
import { isConversationErasurePending } from '../storage/pending-erasures';
import { getOrAdd } from '../util/collections';

/** Reads the setting from disk, because another process may have disabled conversations. */
export const areConversationsEnabled = (appPaths: AppPaths): boolean =>
  !isConversationErasurePending(appPaths) && readUserSettings(appPaths).conversations;

/**
 * The user's consent at the start of an operation. The `off` and `forget` commands write their marker before they
 * erase, and a writer checks the markers after it writes, so whichever finishes last removes the text.
 */
export class ConsentSnapshot {
  private readonly erasureGuards = new Map<string, ErasureGuard>();
  private readonly initialWithdrawalMarker: string | undefined;
  private wasDisabled = false;

  constructor(private readonly appPaths: AppPaths) {
    this.initialWithdrawalMarker = getWithdrawalMarker(appPaths).load();
  }

  getErasureCutoff(projectId: string): number {
    return getOrAdd(this.erasureGuards, projectId, () => new ErasureGuard(this.appPaths, projectId)).cutoff;
  }

  wasWithdrawn(): boolean {
    this.wasDisabled ||= !areConversationsEnabled(this.appPaths);
    return this.wasDisabled || this.erasureGuards.values().some((guard) => guard.wasErased());
  }

  /** If consent was withdrawn, removes any data written since this snapshot and returns `true`. */
  purgeIfWithdrawn(): boolean {
    if (!this.wasWithdrawn()) return false;
    if (this.wasDisabled && getWithdrawalMarker(this.appPaths).load() !== this.initialWithdrawalMarker)
      eraseConversations(this.appPaths);
    for (const guard of this.erasureGuards.values()) guard.purgeIfErased();
    return true;
  }
}
