import type { DirectiveCheck } from '../../model/directive';
import { findConstruct } from './constructs';
import { parseGlob, SCRIPT_GLOBS, SOURCE_GLOBS } from './globs';
import { compileSnippet, escapePattern } from './snippets';

/** Matches from the start of a line up to a position outside a comment or a string. */
const CODE_PREFIX = String.raw`(?:^|\n)(?![ \t]*(?:\*|/\*))(?:(?!//)[^\n#"'${'`'}])*?`;

const SUPPRESSION_PATTERN =
  /^(?:\/\/ ?|# ?)?(@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable[\w-]*|swiftlint:disable|rubocop:disable|pylint: disable|pragma: no cover|biome-ignore|type: ignore|noqa|nolint)$/;
const UTILITY_CLASS_PATTERN = /^(?:bg|text|border|shadow|rounded|animate|transition)(?:-[a-z\d]+)+$/;
const SYMBOL_PATTERN = /^(?:\w+::|\.?\w+(?:(?:\.|::)\w+)*(?:!|!?\((?:\.{3})?\))|\w+(?:(?:\.|::)\w+)+(?:\(\w+\))?)$/;

/** `locationGlobs` replace `defaultGlobs`. If they only exclude paths, they are appended. */
function createPatternCheck(pattern: string, defaultGlobs: string[], locationGlobs: string[]): DirectiveCheck {
  const excludesOnly = locationGlobs.every((glob) => glob.startsWith('!'));
  return { type: 'text_avoided', globs: excludesOnly ? [...defaultGlobs, ...locationGlobs] : locationGlobs, pattern };
}

/** Returns the check that prohibits an import of the package `name` or of one of its modules. */
export function createImportCheck(name: string, locationGlobs: string[]): DirectiveCheck | undefined {
  if (!/^(?:@[\w-]+\/|node:)?[a-z][a-z\d_-]*(?:[./][\w-]+)*$/.test(name) || /\.[jt]sx?$/.test(name)) return undefined;
  const escapedName = escapePattern(name);
  const pattern = String.raw`\b(?:from|import|require)\s*\(?['"]${escapedName}['"]|^\s*(?:from ${escapedName} import |import ${escapedName}(?: as \w+)?$)`;
  return createPatternCheck(pattern, SOURCE_GLOBS, locationGlobs);
}

/**
 * Returns the check that prohibits `term` in code, if `term` is distinctive enough to be searched for as text.
 * `statementTerms` are all the terms of its statement, which may recommend the same call with arguments.
 */
export function createTextCheck(
  term: string,
  locationGlobs: string[],
  statementTerms: string[] = [],
): DirectiveCheck | undefined {
  const createCheck = (pattern: string, globs: string[]) => createPatternCheck(pattern, globs, locationGlobs);
  // Rust's unit tests are in the source files, so that no glob separates them from production code.
  if (locationGlobs.some((glob) => glob.startsWith('!')) && /unwrap|expect|\w!/.test(term)) return undefined;
  const consoleMethods = /^console\.(\w+(?:\/\w+)+)(?:\(\))?$/.exec(term)?.[1];
  if (consoleMethods) {
    const alternatives = consoleMethods.replaceAll('/', '|');
    return createCheck(String.raw`${CODE_PREFIX}\bconsole\.(?:${alternatives})\(`, SCRIPT_GLOBS);
  }
  const suppression = SUPPRESSION_PATTERN.exec(term)?.[1];
  if (suppression) return createCheck(String.raw`(?://|/\*|#)\s*${suppression}`, SOURCE_GLOBS);
  if (UTILITY_CLASS_PATTERN.test(term)) return createCheck(String.raw`(?<![\w:-])${term}(?![\w/-])`, SOURCE_GLOBS);
  const construct = findConstruct(term);
  if (construct) return createCheck((construct.isInText ? '' : CODE_PREFIX) + construct.pattern, construct.globs);
  if (parseGlob(term, '') !== undefined || /\.(?:com|org|io|dev)$/.test(term)) return undefined;
  if (!SYMBOL_PATTERN.test(term)) {
    const pattern = compileSnippet(term);
    return pattern ? createCheck(CODE_PREFIX + pattern, SOURCE_GLOBS) : undefined;
  }
  const callPrefix = term.replace(/\(\.*\)$/, '(');
  const isExact = term.endsWith('()') && statementTerms.some((other) => other !== term && other.startsWith(callPrefix));
  const symbol = escapePattern(isExact ? term : callPrefix);
  const pattern = `${term.startsWith('.') ? '' : String.raw`(?<![\w.])`}${symbol}${/\w$/.test(term) ? String.raw`\b` : ''}`;
  return createCheck(CODE_PREFIX + pattern, term.includes('!') ? ['**/*.rs'] : SOURCE_GLOBS);
}
