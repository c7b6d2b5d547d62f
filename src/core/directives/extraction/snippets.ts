const KEYWORD_PATTERN =
  /^(?:as|async|await|import|export|from|new|const|let|var|type|enum|class|def|static|extends|raise|throw|return|yield|if|else|for|in|catch|then|void|null|None|allow|deny|ignore)$/;
const PLACEHOLDER_PATTERN = /^(?:foo|bar|baz|x|y)(?:\.|$)/i;
/** An identifier of several words, which is not also a word of prose or the name of a local variable. */
const COMPOUND_PATTERN = /^(?:_*[a-z]+(?:[A-Z][a-z\d]*|_[a-z\d]+)+_*|(?:[A-Z]+[a-z\d]+){2,}|__[a-z]+__)$/;
/** A decorator, an attribute or a start tag. */
const ANNOTATION_PATTERN = /^(?:@[A-Za-z][\w.]*|#?\[[A-Z]\w+\]|<[A-Za-z]\w*(?= ?\/?>$))/;
const TOKEN_PATTERN = /\s*(?:\.{3}|…)\s*|"[^"]*"|'[^']*'|\w+(?:\.\w+)*|\s+|./g;

export const escapePattern = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/**
 * Returns the regular expression source for a piece of code, in which `foo`, `...` and a string that contains either
 * stand for any text. Returns undefined if `snippet` is too short to be distinctive or has a name that may be an example.
 */
export function compileSnippet(snippet: string): string | undefined {
  if (/^[a-z]+_?case$|^<(?:div|span) ?\/>$/i.test(snippet)) return undefined;
  if (COMPOUND_PATTERN.test(snippet)) return String.raw`(?<![\w$])${snippet}\b`;
  const annotation = ANNOTATION_PATTERN.exec(snippet)?.[0];
  if (annotation && /^(?: ?\/?>|\(\.*\))?$/.test(snippet.slice(annotation.length)))
    return String.raw`(?<!\w)${escapePattern(annotation)}(?![\w-])`;
  const tokens = snippet.match(TOKEN_PATTERN) ?? [];
  const sources = tokens.map(compileToken);
  const literalWords = tokens.filter((token) => /^\w/.test(token) && !PLACEHOLDER_PATTERN.test(token));
  const isDistinctive = literalWords.length > 1 || (literalWords.length > 0 && snippet.includes('('));
  if (!isDistinctive || sources.includes(undefined)) return undefined;
  return (/^\w/.test(snippet) ? String.raw`\b` : '') + sources.join('');
}

/** A string of one word is an option. Any other one may be an example. */
function compileString(token: string): string | undefined {
  if (/foo|\.{3}|…/i.test(token)) return `["'][^"']*["']`;
  return /^.[a-z]{6,}.$/.test(token) ? `["']${token.slice(1, -1)}["']` : undefined;
}

function compileToken(token: string): string | undefined {
  if (/^\s*(?:\.{3}|…)/.test(token)) return String.raw`[^]{0,200}?`;
  if (/^["']./.test(token)) return compileString(token);
  if (/^\s/.test(token)) return String.raw`\s*`;
  if (PLACEHOLDER_PATTERN.test(token)) return String.raw`[\w.]+`;
  const isLiteral =
    !/^\w/.test(token) ||
    KEYWORD_PATTERN.test(token) ||
    /^[A-Z]\w+\.|\.[a-z]+(?:[A-Z][a-z]+){2}/.test(token) ||
    COMPOUND_PATTERN.test(token);
  return isLiteral ? escapePattern(token) : undefined;
}
