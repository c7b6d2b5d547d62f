import { DISTINCT_PROGRAMS, isKnownProgram } from './programs';

/*
 * A term is a command, a path or a piece of code in a sentence. It is encoded in hexadecimal between two delimiters, so
 * that its punctuation and words cannot match the grammar.
 */

/** Regular expression sources for one term, and for terms that are joined by commas, slashes or conjunctions. */
export const TERM = '⟦[0-9a-f]*⟧';
export const TERM_LIST = `${TERM}(?:(?:,? (?:and then|and|or|nor|then|followed by|&&?|\\+) |,? (?:or|and) (?:any|the|bare|plain|raw) |, | ?/ ?)${TERM})*`;

const SUBCOMMANDS =
  'install|ci|add|test|build|lint|check|format|fmt|clippy|typecheck|dev|start|publish|push|commit|rebase|reset|stash';
const UNQUOTED_COMMAND = `(?!git (?:commands?|hooks?|operations|history|commits|commit messages?)\\b)(?:${[...DISTINCT_PROGRAMS].join('|')}|(?<=run )pre-commit(?! hook| check)|make(?= (?:test|lint|check|fmt|format)\\b))(?: run [\\w:-]+| (?:${SUBCOMMANDS})(?::[\\w-]+)*)?(?: --?[a-z][\\w-]*)*`;
const UNQUOTED_PATH = String.raw`[\w.*/-]*(?:[\w*]/\*{0,2}|[\w*]\.(?:md|json|lock|ya?ml|toml|ts|py|go|rs|sum|mod|sh|prisma))`;
/** A call, or a member or camel case name after a negation. */
const UNQUOTED_CODE = String.raw`\.?\w+(?:\.\w+)*!?\(\)|(?<=\b(?:[Nn]o|NO|[Nn]ever use|not use|[Aa]void) )(?:\w{3,}\.[a-z]\w{3,}|[a-z]{3,}(?:[A-Z][a-z]+)+)`;
const UNQUOTED_TERM_PATTERN = new RegExp(
  `(?<=^|[ (/])(?:${UNQUOTED_COMMAND}(?=/[a-z]+\\b)|(?:${UNQUOTED_COMMAND}|${UNQUOTED_PATH}|scripts?/[\\w-]+|${UNQUOTED_CODE}|console\\.log|@ts-ignore|(?<=(?:[Nn]o|[Aa]void|use|using|the) )any(?= types?\\b)|(?<=\\b[Nn]o )any(?! ))(?=$|[ ,;:)!]|\\.(?: |$)))`,
  'g',
);

const QUOTED_TERM_PATTERN = new RegExp(
  `(?<=^| )(["'])(any|(?:${[...DISTINCT_PROGRAMS].join('|')})(?: [^"'⟦]+)?)\\1`,
  'g',
);
const LIBRARY_NAME_PATTERN =
  /(?<=\b(?:no|not|use|avoid|instead of|or) )(?:lodash|moment(?=\.js)|axios|jquery|redux|enzyme|styled-components|dotenv|unittest)(?:\.js)?(?=$|[ ,;)])/gi;
const PRODUCT_NAME_PATTERN = /\b(?:NPM|PNPM|Yarn|Bun|Poetry|UV)\b(?![./-]\w*\.)/g;
const WORD_LIST_PATTERN = /(?<=^|[ (])[a-z][\w-]*(?:(?:\/|,? or |, )[a-z][\w-]*)+(?=$|[ ,;:)!])/g;

export const encodeTerm = (text: string): string => `⟦${Buffer.from(text.trim()).toString('hex')}⟧`;

/** Encodes the commands and paths in `text` that were written without backticks. */
export const encodeUnquotedTerms = (text: string): string =>
  text
    .replace(QUOTED_TERM_PATTERN, (_, _quote, term: string) => encodeTerm(term))
    .replace(PRODUCT_NAME_PATTERN, (name) => name.toLowerCase())
    .replace(LIBRARY_NAME_PATTERN, (name) => encodeTerm(name.toLowerCase().replace('.js', '')))
    .replace(WORD_LIST_PATTERN, encodeProgramList)
    .replace(UNQUOTED_TERM_PATTERN, encodeTerm);

/** In a list such as "python/pytest", a name that is also an ordinary word is a program, like the others. */
function encodeProgramList(list: string): string {
  const namePattern = /\b(?!or\b)[\w-]+/g;
  const names = list.match(namePattern) ?? [];
  const distinctCount = names.filter((name) => DISTINCT_PROGRAMS.has(name)).length;
  const isMixed = distinctCount > 0 && distinctCount < names.length;
  return isMixed && names.every((name) => isKnownProgram(name, false)) ? list.replace(namePattern, encodeTerm) : list;
}

export const decodeTerms = (text: string): string[] =>
  Array.from(text.matchAll(/⟦([0-9a-f]*)⟧/g), ([, hex]) => Buffer.from(hex!, 'hex').toString());

/** Compiles a case-insensitive pattern that must match a whole clause. */
export const compileClausePattern = (source: string): RegExp => new RegExp(`^(?:${source})$`, 'i');
