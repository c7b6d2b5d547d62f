import type { Shell } from '../runtime/shell';
import { takeValue } from './expressions';
import { getKeyword, isOperator, type PowerShellToken } from './tokenizer';

const SWITCH_PARAMETER_PATTERN =
  /^(raw|wait|force|recurse|file|directory|name|unique|simplematch|casesensitive|quiet|list|notmatch|allmatches|nonewline|append|passthru|stream|autosize|wrap|noemphasis|r)$/;

/** A cmdlet's arguments. Names are lower-case, without the dash. */
export class CmdletParameters {
  private readonly positionalValues: string[][] = [];
  private readonly valuesByName = new Map<string, string[]>();

  constructor(tokens: PowerShellToken[], shell: Shell) {
    const takeList = () => {
      const values = [...takeValue(tokens, shell)];
      while (isOperator(tokens[0], ',') && tokens.shift()) values.push(...takeValue(tokens, shell));
      return values;
    };
    while (tokens.length > 0) {
      const [, name, inlineValue] = /^-([a-z]+)(?::(.*))?$/.exec(getKeyword(tokens[0])) ?? [];
      if (name) tokens.shift();
      if (!name) this.positionalValues.push(takeList());
      else
        this.valuesByName.set(
          name,
          inlineValue ? [inlineValue] : SWITCH_PARAMETER_PATTERN.test(name) ? [] : takeList(),
        );
    }
  }

  getNamed(...names: string[]): string[] | undefined {
    return names.map((name) => this.valuesByName.get(name)).find(Boolean);
  }

  getNumber(...names: string[]): number | undefined {
    const value = this.getNamed(...names)?.[0];
    return value === undefined ? undefined : Number(value);
  }

  /** Returns the parameter with one of `names`, or else consumes the next positional parameter. */
  takeNamedOrPositional(...names: string[]): string[] {
    return this.getNamed(...names) ?? this.positionalValues.shift() ?? [];
  }

  takeRemaining(): string[] {
    return this.positionalValues.splice(0).flat();
  }
}
