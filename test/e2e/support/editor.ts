import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, FrameLocator, Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import type { Sandbox } from '../../support/sandbox';
import { launchBrowser } from './browser';
import { startCodeServer, type CodeServer } from './code-server';
import { ExplorerDriver } from './explorer';
import { INSTALLED_PROFILE_DIRECTORY } from './global-setup';

const DEFAULT_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'chat.disableAIFeatures': true,
  'explorer.compactFolders': false,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'security.workspace.trust.startupPrompt': 'never',
};

const THEMES = {
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  light: { name: 'Light Modern', className: 'vs' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
};
export type Theme = keyof typeof THEMES;

export interface EditorOptions {
  /** Whether to start in Restricted Mode. */
  restricted?: boolean;
  /** The user's VS Code settings. */
  settings?: Record<string, unknown>;
}

/** One workspace folder, a multi-root workspace, or an empty window. */
export type Workspace = string | string[] | undefined;

/**
 * Drives real VS Code with the packaged extension, in a sandbox's home directory. Read its state inside `expect.poll`.
 */
export class EditorDriver {
  readonly explorer: ExplorerDriver;

  private constructor(
    readonly page: Page,
    private readonly browser: Browser,
    private readonly server: CodeServer,
    /** The directory of the editor's settings, logs and extensions. */
    readonly profileDirectory: string,
  ) {
    this.explorer = new ExplorerDriver(page);
  }

  static async start(sandbox: Sandbox, workspace: Workspace, options: EditorOptions = {}): Promise<EditorDriver> {
    const profileDirectory = mkdtempSync(join(sandbox.home, '.editor-'));
    cpSync(join(INSTALLED_PROFILE_DIRECTORY, 'extensions'), join(profileDirectory, 'extensions'), { recursive: true });
    sandbox.writeFiles(profileDirectory, {
      'data/User/settings.json': JSON.stringify({ ...DEFAULT_SETTINGS, ...options.settings }),
    });
    const browser = await launchBrowser();
    const server = await startCodeServer(profileDirectory, sandbox.env, { trust: !options.restricted });
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(60_000);
    const editor = new EditorDriver(page, browser, server, profileDirectory);
    await editor.openWorkspace(workspace).catch(async (error) => {
      await editor.stop();
      throw error;
    });
    return editor;
  }

  /** Loads `workspace` in the same window, which is faster than starting another editor. */
  async openWorkspace(workspace: Workspace, developmentExtensionPath?: string) {
    let query: Record<string, string> = typeof workspace === 'string' ? { folder: workspace } : { ew: 'true' };
    if (Array.isArray(workspace)) {
      query = { workspace: join(mkdtempSync(join(this.profileDirectory, 'workspace-')), 'all.code-workspace') };
      writeFileSync(query.workspace, JSON.stringify({ folders: workspace.map((path) => ({ path })) }));
    }
    if (developmentExtensionPath) {
      query.payload = JSON.stringify([
        ['extensionDevelopmentPath', `vscode-remote://${this.server.host}${developmentExtensionPath}`],
      ]);
    }
    await this.page.goto(`http://${this.server.host}/?${new URLSearchParams(query)}`, { waitUntil: 'commit' });
    await this.page.locator('.monaco-workbench .statusbar-item').first().waitFor({ timeout: 120_000 });
    if (Array.isArray(workspace)) await this.reloadUntilFoldersVisible();
  }

  async stop() {
    this.server.stop();
    await this.browser.close();
  }

  /** Runs a command by its palette title, such as "Dogear: Show Insights", retrying until the palette lists it. */
  async runCommand(title: string) {
    const row = this.quickPickRows.filter({ has: this.page.getByText(title, { exact: true }) }).first();
    const deadline = Date.now() + 90_000;
    // The palette lists only the commands that existed when it opened, and the extension may still be activating.
    for (;;) {
      try {
        await this.openPalette(`>${title}`);
        return await row.click({ timeout: 4000 });
      } catch (cause) {
        if (Date.now() > deadline) throw new Error(`The palette does not list "${title}".`, { cause });
        await this.page.keyboard.press('Escape');
      }
    }
  }

  /** Returns the palette's command titles that contain `text`. */
  async listCommands(text: string): Promise<string[]> {
    await this.openPalette(`>${text}`);
    await this.quickPickRows.first().waitFor();
    const titles = await this.quickPickRows.locator('.label-name').allInnerTexts();
    await this.page.keyboard.press('Escape');
    return titles.filter((title) => title.includes(text));
  }

  /** Opens a file by its name or path, as Go to File does. */
  async openFile(path: string) {
    const name = path.split('/').at(-1)!;
    await this.openPalette(path);
    await this.selectQuickPickItem(name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
  }

  /** Returns the marks from top to bottom. The editor draws them as pseudo-elements. */
  listDirectiveMarks(): Promise<string[]> {
    return this.page.locator('.editor-instance .view-line span').evaluateAll((elements) =>
      elements
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .flatMap((element) => /^"(.+)"$/.exec(getComputedStyle(element, '::after').content)?.[1] ?? [])
        .map((text) => text.replace(/\s/g, ' ')),
    );
  }

  get quickPickRows(): Locator {
    return this.page.locator('.quick-input-list .monaco-list-row:visible');
  }

  /** Clicks the first row of the open quick pick that matches `text`. */
  async selectQuickPickItem(text: string | RegExp) {
    // A pointer that rests on one row opens a hover, which covers the next row.
    await this.page.mouse.move(150, 15);
    await this.quickPickRows.filter({ hasText: text }).first().click();
  }

  /** Types into the input box or quick pick that a command opens, and presses Enter. */
  async submitInput(text: string) {
    const input = this.page.locator('.quick-input-box input:not([aria-label^="Type the name of a command"]):visible');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Returns Dogear's status bar item with the given `id`. */
  getStatusBarItem(id = 'consulted'): Locator {
    return this.page.locator(`[id="dogear.dogear.${id}"]`);
  }

  /** Moves the pointer over `target` and returns the text of its hover. */
  async getHoverText(target: Locator): Promise<string> {
    const hoverWidget = this.page.locator('.monaco-hover:visible').last();
    // Retry, because a row that is re-rendered under a stationary pointer shows no hover.
    return vi.waitFor(
      async () => {
        // Move the pointer to an empty part of the title bar, which has no hover, to close any open hover.
        await this.page.mouse.move(150, 15);
        await hoverWidget.waitFor({ state: 'hidden' });
        await target.hover();
        return hoverWidget.innerText({ timeout: 8000 });
      },
      { timeout: 60_000 },
    );
  }

  getToastMessages(): Promise<string[]> {
    return this.page.locator('.notification-toast .notification-list-item-message').allInnerTexts();
  }

  /** Clicks the button named `label` in a toast or a modal dialog. */
  async clickButton(label: string) {
    const containers = this.page.locator('.notification-toast, .monaco-dialog-box');
    await containers.getByRole('button', { name: label, exact: true }).first().click();
  }

  /** Returns the rows of the Problems panel. A command such as "View: Focus Problems" must open it first. */
  getProblemRowTexts(): Promise<string[]> {
    return this.page.locator('.markers-panel .monaco-list-row').allInnerTexts();
  }

  /** The Refactor Preview panel. */
  get editPreview(): Locator {
    return this.page.locator('.bulk-edit-panel:visible');
  }

  async closeEditPreview(button: 'Apply' | 'Discard') {
    await this.editPreview.locator('.monaco-list-row').first().waitFor();
    await this.editPreview.getByRole('button', { name: button, exact: true }).click();
    await this.editPreview.waitFor({ state: 'hidden' });
  }

  /** Returns the side bar section with the given `title`. */
  getPane(title: string): Locator {
    return this.page.locator('.pane', { has: this.page.locator('.pane-header .title', { hasText: title }) });
  }

  /** The content frame of the webview view in the side bar. */
  get sidebar(): FrameLocator {
    return this.getWebviewFrame('[src*="purpose=webviewView"]');
  }

  /** The content frame of the webview panel in the editor area. */
  get panel(): FrameLocator {
    return this.getWebviewFrame(':not([src*="purpose=webviewView"])');
  }

  async setTheme(theme: Theme) {
    await this.runCommand('Preferences: Color Theme');
    await this.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(THEMES[theme].name);
    await this.selectQuickPickItem(THEMES[theme].name);
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
  }

  /** Saves a screenshot of `target` (by default the window) as `.screenshots/<name>.png`. */
  async saveScreenshot(name: string, target: Locator | Page = this.page) {
    await target.screenshot({ path: `.screenshots/${name}.png` });
  }

  /** Under load, the browser's workbench sometimes opens a workspace file without its workspace folders. */
  private async reloadUntilFoldersVisible(remainingRetryCount = 3): Promise<void> {
    try {
      await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 20_000 });
    } catch (error) {
      if (remainingRetryCount === 0) throw error;
      await this.page.reload({ waitUntil: 'commit' });
      await this.reloadUntilFoldersVisible(remainingRetryCount - 1);
    }
  }

  private async openPalette(text: string) {
    // A key pressed inside a webview may never reach the workbench.
    await this.page.evaluate(
      () => document.activeElement instanceof HTMLIFrameElement && document.activeElement.blur(),
    );
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(text, { timeout: 10_000 });
  }

  private getWebviewFrame(selector: string): FrameLocator {
    return this.page.frameLocator(`iframe.webview.ready${selector}:visible`).frameLocator('#active-frame');
  }
}
