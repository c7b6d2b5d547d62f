import * as vscode from 'vscode';
import type { StatusReport } from '../../../core/engine/status';
import { memoizeWeak } from '../../../core/util/collections';
import type { ExtensionServices } from '../../services/extension-services';
import { createDirectoryBadge, createDocBadge, type Badge } from '../../shared/badge-content';
import { toggleSetting } from '../../shared/toggle-setting';

/** VS Code discards the URIs of a change event beyond this count. */
const MAX_URIS_PER_EVENT = 250;

const getBadgeSettings = () => vscode.workspace.getConfiguration('dogear.badges');

const getDirectoryRowsByPath = memoizeWeak(
  ({ folders: directories }: StatusReport) => new Map(directories.map((row) => [row.path, row])),
);

export function registerBadges(services: ExtensionServices): void {
  const provider = new BadgeProvider(services);
  services.addDisposables(
    vscode.window.registerFileDecorationProvider(provider),
    services.projects.onDidChange(() => provider.refresh()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('dogear.badges') && provider.refresh(),
    ),
  );
  services.registerCommand('dogear.toggleBadges', () => toggleSetting(getBadgeSettings(), 'enabled'));
}

/**
 * Computes badges only for the files that the editor requests, so the cost depends on the visible rows and not on the
 * project's size.
 */
class BadgeProvider implements vscode.FileDecorationProvider {
  private readonly changeEmitter = new vscode.EventEmitter<vscode.Uri[]>();
  readonly onDidChangeFileDecorations = this.changeEmitter.event;
  /** The badge last returned to the editor, by file path. */
  private readonly providedBadges = new Map<string, { uri: vscode.Uri; badge: Badge | undefined }>();
  private settings = getBadgeSettings();

  constructor(private readonly services: ExtensionServices) {}

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    if (uri.scheme !== 'file') return undefined;
    const badge = this.computeBadge(uri);
    this.providedBadges.set(uri.path, { uri, badge });
    return (
      badge && { badge: badge.glyph, tooltip: badge.tooltip, color: badge.color && new vscode.ThemeColor(badge.color) }
    );
  }

  /** Fires change events for the provided badges that are out of date. */
  refresh(): void {
    this.settings = getBadgeSettings();
    const staleUris: vscode.Uri[] = [];
    for (const [path, { uri, badge }] of this.providedBadges) {
      const currentBadge = this.computeBadge(uri);
      if (
        currentBadge?.glyph === badge?.glyph &&
        currentBadge?.tooltip === badge?.tooltip &&
        currentBadge?.color === badge?.color
      )
        continue;
      this.providedBadges.delete(path);
      staleUris.push(uri);
    }
    while (staleUris.length > 0) this.changeEmitter.fire(staleUris.splice(0, MAX_URIS_PER_EVENT));
  }

  private computeBadge(uri: vscode.Uri): Badge | undefined {
    this.services.projects.loadRepositoryAt(uri);
    const location = this.settings.enabled ? this.services.projects.locateUri(uri) : undefined;
    const status = location?.project.status;
    const row = status && (this.services.projects.findDocRow(uri) ?? getDirectoryRowsByPath(status).get(location.path));
    const badge = row && ('state' in row ? createDocBadge(row, status) : createDirectoryBadge(row, status));
    return badge && !this.settings.colors ? { ...badge, color: undefined } : badge;
  }
}
