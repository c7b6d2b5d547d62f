import { styleText } from 'node:util';
import truncate from 'cli-truncate';
import getStringWidth from 'string-width';
import type { StyledText } from '../shared/terminal';

/** Includes tabs and line separators, which would move the cursor out of the line's cells. */
const CONTROL_CHARACTERS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

export type Span = string | StyledText;

export interface Line {
  /** Truncated if the line is too wide. */
  left: Span[];
  /** Aligned with the right edge. Omitted if it needs more than two thirds of the width. */
  right?: Span[];
}

/** Returns the number of terminal cells that `line` needs without truncation. */
export function measureLine({ left, right = [] }: Line): number {
  return getStringWidth([...left, ' ', ...right].map((span) => (typeof span === 'string' ? span : span.text)).join(''));
}

/** Renders `line` in at most `width` terminal cells, with control characters replaced. */
export function renderLine({ left, right = [] }: Line, width: number, isColourEnabled: boolean): string {
  const renderSpan = (span: Span) => {
    const text = (typeof span === 'string' ? span : span.text).replace(CONTROL_CHARACTERS, '�');
    return typeof span === 'string' || !isColourEnabled ? text : styleText(span.style, text, { validateStream: false });
  };
  const leftText = left.map(renderSpan).join('');
  const rightText = right.map(renderSpan).join('');
  const rightWidth = getStringWidth(rightText);
  if (rightWidth === 0 || rightWidth > (width * 2) / 3) return truncate(leftText, width);
  const truncatedText = truncate(leftText, width - rightWidth - 1);
  return truncatedText + ' '.repeat(Math.max(0, width - rightWidth - getStringWidth(truncatedText))) + rightText;
}
