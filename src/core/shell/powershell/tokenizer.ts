import { MAX_DEPTH, ReplayLimitError } from '../runtime/limits';

export interface PowerShellToken {
  /** A `string` is interpolated and a `literal` is not. A bracket token contains `children`. */
  kind: 'word' | 'variable' | 'string' | 'literal' | 'operator' | '(' | '{' | '[';
  text: string;
  children: PowerShellToken[];
  /** Whether the token has no preceding whitespace, like the index in `$lines[0]`. */
  isAttached: boolean;
}

const WHITESPACE_PATTERN = /(?:[ \t\r]|`\r?\n|<#[^]*?#>|#.*)*/;
const PATTERNS_BY_KIND: [PowerShellToken['kind'] | 'open' | 'close', RegExp][] = [
  ['literal', /@'\r?\n[^]*?\n'@|'(?:''|[^'])*'/],
  ['string', /@"\r?\n[^]*?\n"@|"(?:`[^]|""|[^"`])*"/],
  ['open', /[$@]?\(|@?\{|\[/],
  ['close', /[)}\]]/],
  ['operator', /&&|\|\||[\d*]?>>?(?:&\d)?|\.\.(?=[-\d$(])|\+?=|[;\n|,&!]/],
  ['variable', /\$(?:\w+:)?\w+(?![\w\\/:])/],
  ['word', /-?\d+(?=\.\.|[-+]\d)|(?:`.|[^\s;|,&(){}[\]'">])+/],
];
const TOKEN_PATTERN = new RegExp(
  `(${WHITESPACE_PATTERN.source})(?:${PATTERNS_BY_KIND.map(([, { source }]) => `(${source})`).join('|')}|$)`,
  'y',
);

/** Splits `source` into tokens, nested by their brackets. */
export function tokenizePowerShell(source: string): PowerShellToken[] {
  const bracketStack: PowerShellToken[][] = [[]];
  TOKEN_PATTERN.lastIndex = 0;
  for (let match; (match = TOKEN_PATTERN.exec(source));) {
    const [, space, ...groups] = match;
    const index = groups.findIndex(Boolean);
    const [kind] = PATTERNS_BY_KIND[index] ?? [];
    const text = groups[index] ?? '';
    if (!kind) break;
    if (kind === 'close') {
      if (bracketStack.length > 1) bracketStack.pop();
      continue;
    }
    const token: PowerShellToken = {
      kind: kind === 'open' ? (text.slice(-1) as PowerShellToken['kind']) : kind,
      text: kind === 'literal' || kind === 'string' ? removeQuotes(text) : text,
      children: [],
      isAttached: !space,
    };
    bracketStack.at(-1)?.push(token);
    if (kind === 'open' && bracketStack.push(token.children) > MAX_DEPTH)
      throw new ReplayLimitError(`exceeds the maximum nesting depth of ${MAX_DEPTH}`);
  }
  return bracketStack[0] ?? [];
}

function removeQuotes(text: string): string {
  if (text.startsWith('@')) return text.slice(2, -2).trim();
  return text.slice(1, -1).replaceAll(text.charAt(0).repeat(2), text.charAt(0));
}

export const isOperator = (token: PowerShellToken | undefined, ...texts: string[]): boolean =>
  token?.kind === 'operator' && texts.includes(token.text);

export const getKeyword = (token: PowerShellToken | undefined): string =>
  token?.kind === 'word' ? token.text.toLowerCase() : '';

/** Splits `tokens` at `operators`. Each group includes the operator that precedes it. */
export function splitAtOperators(
  tokens: PowerShellToken[],
  ...operators: string[]
): { precedingOperator: string; tokens: PowerShellToken[] }[] {
  const groups = [{ precedingOperator: '', tokens: [] as PowerShellToken[] }];
  for (const token of tokens) {
    const currentTokens = groups.at(-1)?.tokens ?? [];
    if (token.text === '\n' && isOperator(currentTokens.at(-1), '|', ',')) continue;
    if (isOperator(token, ...operators)) groups.push({ precedingOperator: token.text, tokens: [] });
    else currentTokens.push(token);
  }
  return groups.filter((group) => group.tokens.length > 0);
}
