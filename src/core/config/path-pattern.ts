import { createContext, Script, type Context } from 'node:vm';
import { formatErrorMessage, getErrorCode, UserError } from '../util/errors';

const MATCH_TIMEOUT_MS = 1000;
// A running regex can be interrupted only inside a `vm` script.
const MATCH_SCRIPT = new Script('match()');
let vmContext: Context | undefined;

/** A pattern from a settings file. It matches paths in batches, because each call runs under a timeout. */
export interface PathPattern {
  filterPaths(paths: readonly string[]): Set<string>;
}

/** Compiles an unanchored regex in Python's syntax. `settingLabel` identifies the setting in error messages. */
export function compilePythonRegex(source: string, settingLabel: string): PathPattern {
  const [, flags = '', body = ''] = /^(?:\(\?([aimsu]+)\))?(.*)$/s.exec(source) ?? [];
  const translatedSource = body.replace(/\\.|\(\?P<|\(\?P=(\w+)\)|\{,(?=\d+\})/g, (token, group?: string) =>
    group ? `\\k<${group}>` : (PYTHON_TOKENS[token] ?? token),
  );
  return createPathPattern(translatedSource, flags.replace(/[au]/g, ''), settingLabel);
}

const PYTHON_TOKENS: Record<string, string> = { '\\A': '^', '\\Z': '$', '(?P<': '(?<', '{,': '{0,' };

/**
 * Compiles comma-separated globs in Python's `fnmatch` syntax, where `*` also matches `/`. A directory matches all
 * files below it.
 */
export function compileGlobList(list: string, settingLabel: string): PathPattern {
  const globs = list
    .normalize('NFC')
    .split(',')
    .map((glob) => glob.trim().replace(/^\.?\/|\/$/g, ''));
  return createPathPattern(`^(?:${globs.filter(Boolean).map(globToRegexSource).join('|')})(?:$|/)`, 's', settingLabel);
}

function globToRegexSource(glob: string): string {
  return glob.replace(/\*\*\/|\*+|\[!?[^\]]+\]|[^\w/]/g, (token) => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    return token.length > 1 ? token.replace('[!', '[^') : `\\${token}`;
  });
}

function createPathPattern(source: string, flags: string, settingLabel: string): PathPattern {
  let regex: RegExp;
  try {
    regex = new RegExp(source.normalize('NFC'), flags);
  } catch (error) {
    throw new UserError(`${settingLabel} is not a valid pattern: ${formatErrorMessage(error).split(': ').pop()}.`, {
      cause: error,
    });
  }
  return {
    filterPaths(paths) {
      const match = () => new Set(paths.filter((path) => regex.test(path)));
      try {
        vmContext ??= createContext();
        vmContext.match = match;
        return MATCH_SCRIPT.runInContext(vmContext, { timeout: MATCH_TIMEOUT_MS }) as Set<string>;
      } catch (error) {
        if (getErrorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
        throw new UserError(
          `${settingLabel} takes over ${MATCH_TIMEOUT_MS} ms to match; remove its nested repetition.`,
          { cause: error },
        );
      }
    },
  };
}
