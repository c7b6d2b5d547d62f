import { OTHER_OBJECTS } from './phrases';
import { compileClausePattern, decodeTerms, TERM, TERM_LIST } from './terms';

const SOURCE_EXTENSIONS = '{ts,tsx,js,jsx,mjs,cjs,vue,svelte,py,rs,go,java,kt,swift,rb,php,cs,c,cc,cpp,h,dart,ex}';

/** What "code" and "changes" refer to. An edit of a doc or a data file requires no build or test. */
export const SOURCE_GLOBS = [`**/*.${SOURCE_EXTENSIONS}`];
export const TYPESCRIPT_GLOBS = ['**/*.{ts,tsx}'];
export const SCRIPT_GLOBS = ['**/*.{ts,tsx,js,jsx,mjs,cjs}'];
export const TEST_GLOBS = [`**/*{.test,.spec,_test}.${SOURCE_EXTENSIONS}`, `**/{test,tests}/**/*.${SOURCE_EXTENSIONS}`];

const NON_PRODUCTION_GLOBS = [...TEST_GLOBS, '**/{__tests__,e2e,scripts,tools,bin,examples}/**'];

const LANGUAGE_EXTENSIONS = new Map(
  Object.entries({
    python: 'py',
    rust: 'rs',
    go: 'go',
    typescript: '{ts,tsx}',
    javascript: '{js,jsx,mjs,cjs}',
    java: 'java',
    kotlin: 'kt',
    swift: 'swift',
    ruby: 'rb',
    php: 'php',
    dart: 'dart',
    elixir: '{ex,exs}',
    markdown: 'md',
    proto: 'proto',
    protobuf: 'proto',
    sql: 'sql',
    graphql: 'graphql',
    terraform: 'tf',
    css: 'css',
    nix: 'nix',
  }),
);
const FILE_EXTENSION_PATTERN =
  /\.(?:[cm]?[jt]sx?|jsonc?|mdx?|mdc|rst|txt|ya?ml|toml|lockb?|py|rs|go|mod|sum|java|kts?|swift|rb|php|cs|cpp|[ch]|dart|s?css|html|xml|sql|sh|proto|prisma|graphql|vue|svelte|gradle|plist|pbxproj|pyi|resolved|snap|ini|cfg|tf|csv|nix)$/;
const FILE_NAME_PATTERN =
  /(?:^|\/)(?:\*[\w.-]*\.\w+|\.env[\w.*]*|[\w.-]+\.config\.\*|\.\w+(?:rc|ignore|config)|\.git(?:modules|attributes)|Makefile|Dockerfile|Gemfile|LICENSE|VERSION)$/;
const DIRECTORY_NAME_PATTERN = /^(?:node_modules|dist|vendor|\.git|\.github|\.next|\.venv)$/;

const DETERMINERS = '(?:(?:the|any|a|an|all|root|top-level|(?:auto-?)?generated|vendored|compiled|built|lock ?file) )*';
const FILE_NOUN = '(?:source )?(?:files?|code|anything|contents?|outputs?|artifacts?|sources?)';
/** Whatever is generated or vendored into a directory is taken to be all of its content. */
const GENERATED_NOUN = '(?<=(?:generated|vendored|compiled) )[\\w-]+(?: [\\w-]+){0,2}';
const PATH_NOUN = '(?:director(?:y|ies)|folders?|files?|outputs?|package|pages|tree)';
const PATH_PHRASE_PATTERN = compileClausePattern(
  `${DETERMINERS}(?<container>(?:${FILE_NOUN}|${GENERATED_NOUN}) (?:in|under|inside|within|of|at) (?:the )?)?(?<list>${TERM_LIST})(?: (?<noun>${PATH_NOUN}))?${OTHER_OBJECTS}`,
);
const NAMED_PATH_PATTERN = compileClausePattern(`(?:\\w+ ){0,2}?(\\w{4,}?)s? (?:files )?(?:in|under|at) (${TERM})`);
const LANGUAGE_PHRASE_PATTERN = compileClausePattern(
  `${DETERMINERS}(?:(?<language>\\w+) )??${FILE_NOUN}(?: in (?:any|this) \\w+)?`,
);

/** Converts the path or glob `term` to a project-relative glob. Returns undefined if `term` is not a project path. */
export function parseGlob(term: string, scopeDirectory: string, isDirectory = false): string | undefined {
  const path = term.replace(/^(?:\.?\/|@(?=\w.*\.md$))/, '');
  if (!/^[\p{L}\d_.*][\p{L}\d_.*/{},[\]-]*$/u.test(path) || path.includes('..')) return undefined;
  if (/^(?:\.(?:g|gen|generated|freezed|pb|d|min))?\.\w+$/.test(path) && FILE_EXTENSION_PATTERN.test(path))
    return `**/*${path}`;
  const isFile = FILE_EXTENSION_PATTERN.test(path) || FILE_NAME_PATTERN.test(path);
  if (!isFile && !isDirectory && !path.includes('/') && !term.startsWith('./') && !DIRECTORY_NAME_PATTERN.test(path))
    return undefined;
  // Many directories have a README, and a rule that names one means its own.
  if (path === 'README.md') return scopeDirectory ? `${scopeDirectory}/${path}` : `/${path}`;
  if (!isDirectory && isFile && !path.includes('/')) return path;
  const isGlobOrFile = isFile || /(?:\*\*|\w\.\w+|\*[^/]+)$/.test(path);
  return resolvePath(isGlobOrFile ? path : `${path.replace(/\/\*?$/, '')}/**`, scopeDirectory);
}

/** A nested file writes a path relative to its own directory, unless the path starts at the project root. */
export function resolvePath(path: string, scopeDirectory: string): string {
  const isRootRelative = scopeDirectory === '' || path.startsWith(`${scopeDirectory.split('/')[0]}/`);
  return isRootRelative ? path : `${scopeDirectory}/${path}`;
}

/** Parses a noun phrase that names only paths, such as "files under `src/`". */
export function parsePathPhrase(phrase: string, scopeDirectory: string): string[] | undefined {
  const { container, list, noun = '' } = PATH_PHRASE_PATTERN.exec(phrase)?.groups ?? {};
  if (!list) return undefined;
  const globs = decodeTerms(list).map(
    (term) =>
      parseGlob(term, scopeDirectory) ??
      (container || /^(?:director|folder)/i.test(noun) ? parseGlob(term, scopeDirectory, true) : undefined),
  );
  if (!globs.every((glob) => glob !== undefined)) return undefined;
  // "Generated `.ts` files" are only some of the files with that extension.
  if (/generated ⟦/i.test(phrase) && globs.some((glob) => /^(?:\*\*\/)?\*\.\w+$/.test(glob))) return undefined;
  const isAtRoot = scopeDirectory === '' && /\b(?:root|top-level) ⟦/i.test(phrase);
  return globs.map((glob) => (isAtRoot && !glob.includes('/') ? `/${glob}` : glob));
}

/** Parses a phrase such as "in tests", "for logging" or "outside `db/`". Returns no glob for all code, and undefined for an unknown location. */
export function parseCodeLocation(phrase: string, scopeDirectory: string): string[] | undefined {
  const [, preposition, location = ''] = /^(in|to|outside)(?: of)? (.*)/i.exec(phrase) ?? [];
  const isOutside = preposition?.toLowerCase() === 'outside';
  const negateGlobs = (globs: string[]) => globs.map((glob) => `!${glob}`);
  if (/^tests?$|⟦| files$/i.test(location)) {
    const globs = parseFilePhrase(location, scopeDirectory);
    return globs && isOutside ? negateGlobs([...new Set([...globs, ...TEST_GLOBS])]) : globs;
  }
  if (isOutside) return undefined;
  return /^(?!tests).*(?:production|app|library|source)/i.test(location) || /^for /i.test(phrase)
    ? negateGlobs(NON_PRODUCTION_GLOBS)
    : [];
}

/** Like `parsePathPhrase`, but also accepts "code" and "Python files". */
export function parseFilePhrase(phrase: string, scopeDirectory: string): string[] | undefined {
  if (/^(?:any |new )?(?:unit )?(?:tests|test files)$/i.test(phrase)) return TEST_GLOBS;
  if (/^(?:the )?prisma schema$/i.test(phrase)) return ['**/*.prisma'];
  const match = LANGUAGE_PHRASE_PATTERN.exec(phrase);
  if (!match) {
    // In "the schema in `db/schema.sql`", the noun names the whole path, not a part of it.
    const [, noun = '', path = ''] = NAMED_PATH_PATTERN.exec(phrase) ?? [];
    const isNamedPath = noun !== '' && decodeTerms(path)[0]!.toLowerCase().includes(noun.toLowerCase());
    return parsePathPhrase(isNamedPath ? path : phrase, scopeDirectory);
  }
  const language = match.groups!.language?.toLowerCase();
  if (!language)
    return /generated|vendored|compiled|built|content|output|artifact/i.test(phrase) ? undefined : SOURCE_GLOBS;
  const extension = LANGUAGE_EXTENSIONS.get(language);
  return extension ? [`**/*.${extension}`] : undefined;
}
