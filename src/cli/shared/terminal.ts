import { styleText } from 'node:util';
import { formatPlural, formatSkippedInput } from '../../core/text/format';
import type { SkippedInput } from '../../core/util/errors';

/* eslint-disable no-control-regex -- these patterns must match control characters */
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CONTROL_CHARACTERS_UNESCAPED_BY_JSON = /[\x7f-\x9f]/g;
/* eslint-enable no-control-regex */
const MAX_SKIPPED_WARNING_COUNT = 5;

type TextStyle = Parameters<typeof styleText>[0];

/** A span of text with a colour or weight, which is rendered only if stdout is a terminal with colour enabled. */
export interface StyledText {
  style: TextStyle;
  text: string;
}

export const applyStyle = (style: TextStyle, text: string): StyledText => ({ style, text });

/**
 * Prints `parts` and a newline to stdout. Control characters are replaced, so that file content cannot send escape
 * sequences to the terminal.
 */
export function print(...parts: (string | StyledText)[]): void {
  const isColourEnabled = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  const renderPart = (part: string | StyledText) =>
    typeof part === 'string'
      ? replaceControlCharacters(part)
      : isColourEnabled
        ? styleText(part.style, replaceControlCharacters(part.text))
        : replaceControlCharacters(part.text);
  process.stdout.write(`${parts.map(renderPart).join('')}\n`);
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, 2);
  process.stdout.write(
    `${json.replace(CONTROL_CHARACTERS_UNESCAPED_BY_JSON, (character) => `\\u00${character.charCodeAt(0).toString(16)}`)}\n`,
  );
}

/** Prints `message` to stderr as a single line. */
export function printWarning(message: string): void {
  process.stderr.write(`dogear: ${replaceControlCharacters(message.trim().replace(/\s*\n\s*/g, ' '))}\n`);
}

const printedSkippedInputs = new Set<string>();

/** Prints a warning for each of `skipped` that this process has not printed yet. */
export function printSkippedInputs(skipped: SkippedInput[]): void {
  const descriptions = skipped.map(formatSkippedInput).filter((text) => !printedSkippedInputs.has(text));
  for (const description of descriptions.slice(0, MAX_SKIPPED_WARNING_COUNT)) {
    printedSkippedInputs.add(description);
    printWarning(`skipped ${description}`);
  }
  const omittedCount = descriptions.length - MAX_SKIPPED_WARNING_COUNT;
  if (omittedCount > 0)
    printWarning(`and ${formatPlural(omittedCount, 'more line or file', 'more lines or files')}; --json lists them`);
}

/**
 * If stderr is a terminal, overwrites its current line with the progress of `task`. Clears the line once `done` reaches
 * `total`.
 */
export function showProgress(task: string, done: number, total: number): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${done < total ? `${replaceControlCharacters(task)} ${done}/${total}` : ''}`);
}

/** Asks a yes/no `question`. Returns `undefined` if stdin is not a terminal. */
export async function promptForConfirmation(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const readline = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await readline.question(`${replaceControlCharacters(question)} [y/N] `).catch(() => '');
  readline.close();
  return /^y(es)?$/i.test(answer.trim());
}

function replaceControlCharacters(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(CONTROL_CHARACTERS, '�');
}
