import type * as vscode from 'vscode';

export function appendParagraph(markdown: vscode.MarkdownString, text: string): void {
  markdown.appendMarkdown(`\n${escapeMarkdown(text)}\n\n`);
}

/** Replaces `appendText`, which makes every space non-breaking and leaves `&lt;` and bare URLs unescaped. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Like `escapeMarkdown`, but text between single backticks becomes a code span, which is also displayed literally. */
export function escapeMarkdownOutsideCode(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .split(/(?<!`)(`[^`]+`)(?!`)/)
    .map((part, index) => (index % 2 === 1 ? part : escapeMarkdown(part)))
    .join('');
}

/** Returns a Markdown link that runs `command` with `args`. */
export function formatCommandLink(label: string, command: string, ...args: unknown[]): string {
  // A parenthesis would end the link, and the editor decodes percent escapes in the query more than once.
  const json = JSON.stringify(args).replace(/[%()]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
  return `[${escapeMarkdown(label)}](command:${command}?${encodeURIComponent(json)})`;
}
