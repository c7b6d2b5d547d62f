import { memoize } from '../../util/collections';

const parseOptionNames = memoize((names: string) => new Set(names.split(' ')));

/**
 * A command's arguments, parsed like getopt. Each `names` parameter is a space-separated list of option names without
 * dashes.
 */
export class ParsedOptions {
  readonly operands: string[] = [];
  readonly entries: [name: string, value: string][] = [];

  hasOption(names: string): boolean {
    return this.getValue(names) !== undefined;
  }

  getValue(names: string): string | undefined {
    const requestedNames = parseOptionNames(names);
    return this.entries.findLast(([name]) => requestedNames.has(name))?.[1];
  }

  getValues(names: string): string[] {
    return this.entries.filter(([name]) => parseOptionNames(names).has(name)).map(([, value]) => value);
  }
}

/**
 * `valueOptionNames` lists the options that take a value. With `isWrapper`, option parsing stops at the first operand.
 */
export function parseOptions(args: string[], valueOptionNames = '', isWrapper = false): ParsedOptions {
  const options = new ParsedOptions();
  const valueOptions = parseOptionNames(valueOptionNames);
  let areOptionsEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (areOptionsEnded || arg === '-' || !arg.startsWith('-')) {
      options.operands.push(arg);
      areOptionsEnded ||= isWrapper;
    } else if (arg === '--') {
      areOptionsEnded = true;
    } else if (arg.startsWith('--')) {
      const [name = '', ...value] = arg.slice(2).split('=');
      options.entries.push([
        name,
        value.length === 0 && valueOptions.has(name) ? (args[++index] ?? '') : value.join('='),
      ]);
    } else {
      for (let offset = 1; offset < arg.length; offset++) {
        const name = arg.charAt(offset);
        options.entries.push([name, valueOptions.has(name) ? arg.slice(offset + 1) || (args[++index] ?? '') : '']);
        if (valueOptions.has(name)) break;
      }
    }
  }
  return options;
}
