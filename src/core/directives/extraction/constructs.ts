import { SCRIPT_GLOBS, SOURCE_GLOBS, TYPESCRIPT_GLOBS } from './globs';
import { NEGATION } from './phrases';
import { encodeTerm } from './terms';

/** A construct of a programming language, with the syntax that identifies it. */
export interface Construct {
  /** The code spans that denote it. */
  terms: string[];
  /** The regular expression source for the words that denote it. */
  name?: string;
  pattern: string;
  globs: string[];
  /** The pattern also applies inside comments and strings. */
  isInText?: boolean;
}

export const EMOJI = String.raw`[\uD83C-\uD83E][\uDC00-\uDFFF]|[\u2705\u274C\u2728]`;
const JSX_GLOBS = ['**/*.{tsx,jsx}'];
const PYTHON_GLOBS = ['**/*.py'];
const RUST_GLOBS = ['**/*.rs'];
const GO_GLOBS = ['**/*.go'];

const { raw } = String;
const define = (terms: string, pattern: string, globs: string[], name?: string): Construct => ({
  terms: terms.split('|'),
  pattern,
  globs,
  name,
});

const CONSTRUCTS: Construct[] = [
  define('any', raw`(?::\s*|\bas\s+|<)any(?=\s*(?:[,;)=>[\]|{}]|$|\n))`, TYPESCRIPT_GLOBS),
  define('as any', raw`\bas any\b`, TYPESCRIPT_GLOBS),
  define('as unknown as', raw`\bas unknown as\b`, TYPESCRIPT_GLOBS),
  define('var', raw`\bvar\s+[\w$]+\s*[=;]`, SCRIPT_GLOBS, 'var(?= declarations| keyword|$)'),
  define('debugger', raw`\bdebugger\s*(?:;|$|\n)`, SCRIPT_GLOBS, 'debugger statements'),
  define('export default', raw`\bexport default\b`, SCRIPT_GLOBS, 'default exports?'),
  define('export *', raw`\bexport \*`, SCRIPT_GLOBS, '(?:star|wildcard) (?:re-?)?exports'),
  define('enum', raw`\benum\s+\w+\s*\{`, TYPESCRIPT_GLOBS, '(?:(?:TypeScript|TS) )?enums'),
  define('namespace', raw`\bnamespace\s+\w+\s*\{`, TYPESCRIPT_GLOBS),
  define('require', raw`(?<![\w.])require\(`, SCRIPT_GLOBS),
  define('await import', raw`\bawait import\(`, SCRIPT_GLOBS, '(?:dynamic|inline) imports'),
  define('import *', raw`\bimport \*`, SOURCE_GLOBS, '(?:star|wildcard) imports'),
  define(
    'import { a as b }',
    raw`\bimport \{[^}]*\w as \w`,
    SCRIPT_GLOBS,
    '(?:alias(?:ed)?|renamed?) imports|import aliases',
  ),
  define('from ..|../', raw`\bfrom (?:['"]\.\./|\.[\w.]* import )`, SOURCE_GLOBS, 'relative imports'),
  define('a!', raw`[\w)\]]!(?=[.;,)[])`, TYPESCRIPT_GLOBS, 'non-null assertions?(?: operators?)?'),
  define('!!', raw`[\w)\]]!!`, ['**/*.kt']),
  define('!important', '!important', ['**/*.{css,scss,less,vue,svelte}']),
  define('Any', raw`(?::\s*|->\s*|\[|,\s*)Any(?=\s*[\]=):|])`, ['**/*.{py,swift,kt}']),
  define('style={{}}', raw`\bstyle=\{\{`, JSX_GLOBS, 'inline styles?'),
  define(
    'extends Component',
    raw`\bextends (?:React\.)?(?:Pure)?Component\b`,
    JSX_GLOBS,
    'class(?:-based)? components',
  ),
  define('dangerouslySetInnerHTML', raw`\bdangerouslySetInnerHTML=`, SCRIPT_GLOBS),
  define('use client', raw`['"]use client['"]`, SCRIPT_GLOBS),
  define('use server', raw`['"]use server['"]`, SCRIPT_GLOBS),
  define('catch {}', raw`\bcatch\s*(?:\([^()]*\)\s*)?\{\s*\}`, SOURCE_GLOBS, 'empty catch(?:es| blocks?)?'),
  define('console.*|console', raw`\bconsole\.\w+\(`, SCRIPT_GLOBS, 'console (?:statements|calls)'),
  define('.unwrap|unwrap', raw`\.unwrap\(`, RUST_GLOBS),
  define('.expect', raw`\.expect\(`, RUST_GLOBS),
  define('unsafe', raw`\bunsafe (?:\{|fn |impl )`, RUST_GLOBS, 'unsafe (?:blocks|Rust)'),
  define('panic', raw`(?<![\w.])panic\(`, GO_GLOBS),
  define('interface{}', raw`\binterface\{\}`, GO_GLOBS),
  define('goto', raw`\bgoto \w`, SOURCE_GLOBS),
  define('.only', raw`\b(?:it|test|describe)\.only\b`, SCRIPT_GLOBS),
  define('.skip', raw`\b(?:it|test|describe)\.skip\b`, SCRIPT_GLOBS),
  define('except', raw`\bexcept\s*:`, PYTHON_GLOBS, 'bare except(?:s| clauses| blocks)?'),
  define('except Exception', raw`\bexcept Exception\b`, PYTHON_GLOBS),
  define('assert', raw`^[ \t]*assert `, PYTHON_GLOBS),
  define('print', raw`(?<![\w.])print\(`, SOURCE_GLOBS, 'print statements'),
  define('alert', raw`(?<![\w.])alert\(`, SCRIPT_GLOBS),
  define('v-html', raw`\bv-html=`, ['**/*.vue']),
  define('dynamic', raw`\bdynamic(?: \w|[>,])`, ['**/*.{dart,cs}']),
  define('else', raw`\belse\s*[{:]`, SOURCE_GLOBS, 'else(?= statements| blocks)'),
  define('../../|../..', raw`\bfrom ['"]\.\./\.\./`, SCRIPT_GLOBS),
  define('assert True', raw`\bassert True\b`, PYTHON_GLOBS),
  define('from __future__ import annotations', 'from __future__ import annotations', PYTHON_GLOBS),
  ...['Optional', 'Union', 'List', 'Dict', 'Tuple'].map((name) => define(name, raw`\b${name}\[`, PYTHON_GLOBS)),
  ...['hasattr', 'getattr', 'setattr'].map((name) => define(name, raw`\b${name}\(`, PYTHON_GLOBS)),
  define('eval', raw`(?<![\w.])eval\(`, SOURCE_GLOBS),
  ...[
    define(
      '// …',
      raw`^[ \t]*(?://(?! ?(?:@ts-|eslint|biome|go:|/ <))|# (?!type:|noqa))`,
      SOURCE_GLOBS,
      '(?<=(?:add|write|leave|adding|writing) (?:any )?)comments|(?:code|inline) comments',
    ),
    define('testify', '"github.com/stretchr/testify', GO_GLOBS, 'testify(?=$|,| or )'),
    define('TODO', raw`(?://|#|/\*)\s*TODO\b`, SOURCE_GLOBS, 'TODO comments|TODOs'),
    define('emoji', EMOJI, SOURCE_GLOBS, 'emojis?(?= (?:anywhere|in (?:the )?(?:source )?code))'),
    define(
      '—',
      '—',
      ['**/*.{md,mdx}'],
      '(?:an )?em[- ]?dash(?:es)?(?: or (?:an )?en[- ]?dash(?:es)?)?(?: \\(—\\))?(?: in [\\w ,]{0,60}\\b(?:docs|documentation)$)?',
    ),
  ].map((construct) => ({ ...construct, isInText: true })),
];

const NAME_PATTERN = new RegExp(
  `(?<=\\b(?:no|${NEGATION}(?: (?:use|using|add|adding|write|writing|introduce|leave)(?: any)?)?|not|instead of) )(?:${CONSTRUCTS.map(({ name = '(?!)' }) => `(${name})`).join('|')})(?![\\w-])`,
  'gi',
);

/** Replaces the name of a construct after a negation, as in "no default exports", with its term. */
export const encodeConstructNames = (text: string): string =>
  text.replace(NAME_PATTERN, (_, ...groups: unknown[]) =>
    encodeTerm(CONSTRUCTS.find((_, index) => groups[index] !== undefined)!.terms[0]!),
  );

/** Returns the construct that `term` denotes, with or without its parentheses, colon or quotes. */
export function findConstruct(term: string): Construct | undefined {
  const key = term.replace(
    /^: |(?<=^[A-Z]\w+)\[.*\]$|^from \S+ (?=import \*)|(?<=^import \*) as .*|(?:\(\.*\)|:)$|^['"]|['"]$/g,
    '',
  );
  return CONSTRUCTS.find(({ terms }) => terms.includes(key));
}

const DISCOURAGED_CODE_PATTERN =
  /^(?:any|var|(?:Optional|Union|List|Dict|Tuple)(?:\[.*\])?|console\.(?:log|\*)|print|alert|@ts-ignore|(?:es|ox)lint-disable|export default|extends Component|style=\{\{\}\})(?:\(\))?$/;

/** Whether `term` is code that a project avoids everywhere if it avoids it at all. */
export const isDiscouragedCode = (term: string): boolean => DISCOURAGED_CODE_PATTERN.test(term);
