import type { SkippedInput } from '../util/errors';

export interface ConfigAssignment {
  value: string;
  file: string;
  line: number;
}

const ASSIGNMENT_PATTERN = /^(?:(?:export|readonly)\s+)?(TT_\w+)\s*=\s*(.*)$/s;
const WORD_PART_PATTERN = /'([^']*)'|"((?:\\.|[^"\\])*)"|((?:\\.|[^\s'"\\;])+)/y;

/** Parses the `TT_` variables of a `config.sh` without executing it. The last assignment to a name takes precedence. */
export function parseShellConfig(
  text: string,
  file: string,
): { values: Map<string, ConfigAssignment>; skipped: SkippedInput[] } {
  const values = new Map<string, ConfigAssignment>();
  const skipped: SkippedInput[] = [];
  text.split(/\r\n?|\n/).forEach((content, index) => {
    const [, name, rawValue = ''] = ASSIGNMENT_PATTERN.exec(content.trim()) ?? [];
    const line = index + 1;
    if (!name) {
      if (/^[^#]*\bTT_/i.test(content))
        skipped.push({ file, line, reason: "the line is not of the form TT_NAME='value'" });
      return;
    }
    // Word processors and chat tools replace straight quotes with typographic ones.
    const value = unquoteWord(rawValue.replace(/^[‘’](.*)[‘’]/, "'$1'").replace(/^[“”](.*)[“”]/, '"$1"'));
    if (value === undefined) skipped.push({ file, line, reason: `${name} is not of the form ${name}='value'` });
    else values.set(name, { value, file, line });
  });
  return { values, skipped };
}

/** Returns the value of one shell word, or undefined if anything but a comment follows it. */
function unquoteWord(text: string): string | undefined {
  let value = '';
  let end = 0;
  WORD_PART_PATTERN.lastIndex = 0;
  for (let part; !text.startsWith('#') && (part = WORD_PART_PATTERN.exec(text)); end = WORD_PART_PATTERN.lastIndex) {
    value += part[1] ?? part[2]?.replace(/\\(["\\$`])/g, '$1') ?? part[3];
  }
  return /^\s*;?\s*(#.*)?$/.test(text.slice(end)) ? value : undefined;
}
