import type { Locator, Page } from 'playwright-core';

/** Locates the Explorer's rows by path suffix, such as `docs/api.md`. */
export class ExplorerDriver {
  constructor(private readonly page: Page) {}

  /** A row's `aria-label` has the form "/path • tooltip". */
  getLabel(path: string): Locator {
    const quotePath = (text: string) => JSON.stringify(`/${text}`);
    const selector = `[aria-label$=${quotePath(path)}], [aria-label*=${quotePath(`${path} • `)}]`;
    return this.page.locator(`.explorer-folders-view .monaco-icon-label:is(${selector})`).first();
  }

  getRow(path: string): Locator {
    return this.getLabel(path).locator('xpath=ancestor::*[contains(@class, "monaco-list-row")][1]');
  }

  /** Expands the directories in the given order. */
  async expandDirectories(...directories: string[]) {
    for (const directory of directories) {
      if ((await this.getRow(directory).getAttribute('aria-expanded')) !== 'true') await this.getRow(directory).click();
    }
  }

  /** Returns the badge text of `path`, or '' if it has none. */
  async getBadgeText(path: string): Promise<string> {
    const content = await this.getLabel(path).evaluate((label) => getComputedStyle(label, '::after').content);
    return /^"(.*)"$/.exec(content)?.[1] ?? '';
  }

  /** Returns the tooltip of `path`, or '' if it has none. */
  async getTooltip(path: string): Promise<string> {
    const label = (await this.getLabel(path).getAttribute('aria-label')) ?? '';
    return label.split(' • ').slice(1).join(' • ');
  }
}
