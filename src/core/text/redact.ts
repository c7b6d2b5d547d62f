import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { redactAssignments } from './redact-assignments';

const MARKER = '[redacted]';

// Patterns that secretlint lacks, or detects only when they are complete and of one exact length.
/** The lines of a key may be separated by quotation, comment, line number or string concatenation syntax. */
const KEY_LINE_SEPARATOR = String.raw`(?:[\s>#*"'\x60,|→]|\\[rn]?|(?<=\n[ \t]{0,20})(?:\d{1,6}(?!\w)|\/\/|[+-](?!-))|\+(?=\s)){0,80}`;
const KEY_LINE = String.raw`[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}`;
const KEY_END = String.raw`[A-Za-z0-9+/=\s\\>#*"'\x60,|→-]{0,200}?-----END[A-Z ]{1,40}-----`;
const PRIVATE_KEY = new RegExp(
  `-----BEGIN[A-Z ]{0,20} PRIVATE KEY(?: BLOCK)?-----(?:${KEY_LINE_SEPARATOR}(?:${KEY_LINE})){1,1000}(?:${KEY_END})?`,
  'g',
);
const JWT = /eyJ(?<=(?:^|[^\w-]|\\\w|%[\dA-F]{2}|\s[_-])eyJ)[\w-]{8,}\.[\w-]{2,}\.[\w.-]*[\w-]/g;
const PREFIX = String.raw`(?:(?:sk|xai|pplx|nvapi|GOCSPX|pypi|xapp|xox[a-z])-|(?:[sr]k_(?:live|test)|whsec|hf|r8|do[opr]_v1|gh[pousr]|github_pat)_|AIza|ABSK|ya29\.|1\/\/0)`;
/**
 * The prefix must start a word or follow an escape sequence. Running the lookbehind only after a prefix matches is much
 * faster.
 */
const PREFIXED_TOKEN = new RegExp(
  String.raw`${PREFIX}(?<=(?:^|[^A-Za-z\d]|\\\w|%[\dA-F]{2})${PREFIX})((?<=ABSK)[\w+/=]{16,}|[\w-]{16,})`,
  'g',
);
const AZURE_SECRET = /[\w~.-]{3}\dQ~[\w~.-]{31,34}/g;
/** The format of the credentials file that AWS generates: the secret key follows the key id. */
const AWS_SECRET_KEY = /(A[KS]IA[A-Z\d]{16}[\s,:"']{1,8})[A-Za-z\d+/]{40}(?![\w+/])/g;
/** If the text after the colon starts with a port number, it is not a password, even if `@` follows. */
const URL_PASSWORD =
  /(:\/\/[^\s:/?#[]{0,200}:)(?![$<{*%/]|\d+[,;"'/?#])(?:[^\s"`,()<>]{1,200}(?=@[\w.-]+(?:[:/][^\s@"`]*)?(?:[\s"`]|$))|[^\s/?#"`]{1,500}(?=@[\w[$<{]))/g;
const URL_SIGNATURE = /([?&](?:sig|(?:X-Amz-|X-Goog-)?Signature)=)[\w%+/=-]{20,}/g;
const AUTHORIZATION = /\b(Bearer |Authorization["']?: ["']?(?:Basic|[Tt]oken|bearer) )([\w.~+/=-]{12,})/g;
const BASIC_CREDENTIALS = /\b(Authorization["']?: ["']?Basic )([A-Za-z\d+/]{4,}=*)/gi;
/** Contexts in commands and configuration where a password appears without an assignment. */
const PASSWORD_PREFIXES = [
  /\bcurl\b[^\n]{0,200}? (?:-u|--user)[ =]?["']?[^\s:]{1,100}:/,
  /\b(?:mysql\w*|mariadb)\b[^\n|;&]{0,200}? -p["']?/,
  /\b(?:sshpass|docker login\b[^\n|;&]{0,200}?) -p ?["']?/,
  /\b(?:PASSWORD|IDENTIFIED BY|(?:with|encrypted) password|identified by) '/,
  /\bENV \w{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY) ["']?/,
  /\bname: \w{0,40}(?:PASSWORD|SECRET|TOKEN|API_KEY)\s{1,40}value: ["']?/,
  /\bmachine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password /,
];
const PREFIXED_PASSWORD = new RegExp(
  String.raw`(${PASSWORD_PREFIXES.map(({ source }) => source).join('|')})(?![$<{])[^\s"'\x60]+`,
  'g',
);
const XML_PASSWORD = /(<(\w{0,30}(?:password|secret|apikey))>)(?![$<{])[^<\s]{1,200}(?=<\/\2>)/gi;
const TABLE_CELL =
  /(\| {0,20}[*`]{0,2}[\w -]{0,30}(?:password|secret|token|api[ _-]?key)[*`]{0,2} {0,40}\| {0,20}`?)(?![$<{])([^\s|`]{8,200})(?=`? {0,80}\|)/gi;

/**
 * Only long words are passed to secretlint's rules, which keeps prose fast. Repeating the class is three times as fast
 * as `{20,}`.
 */
const LONG_WORD = new RegExp(`${'[\\w.:/+=-]'.repeat(20)}+`, 'g');
/** Every token that secretlint detects contains at least 20 consecutive word characters or hyphens. */
const TOKEN_RUN = /[\w-]{20}/;

/** Returns `text` with every secret replaced by `MARKER`. Runs in linear time. */
export function redactSecrets(text: string): string {
  const partiallyRedacted = text
    .replace(PRIVATE_KEY, MARKER)
    .replace(JWT, MARKER)
    .replace(AZURE_SECRET, MARKER)
    .replace(PREFIXED_TOKEN, (token, body: string) => (isLikelyToken(body) ? MARKER : token))
    .replace(AWS_SECRET_KEY, `$1${MARKER}`)
    .replace(URL_PASSWORD, `$1${MARKER}`)
    .replace(URL_SIGNATURE, `$1${MARKER}`)
    .replace(AUTHORIZATION, (match, scheme: string, token: string) => (isLikelyToken(token) ? scheme + MARKER : match))
    .replace(BASIC_CREDENTIALS, (match, scheme: string, token: string) =>
      isBasicCredentials(token) ? scheme + MARKER : match,
    )
    .replace(PREFIXED_PASSWORD, `$1${MARKER}`)
    .replace(XML_PASSWORD, `$1${MARKER}`)
    .replace(TABLE_CELL, (match, label: string, value: string) =>
      /\d/.test(value) && /[a-z]/i.test(value) ? label + MARKER : match,
    );
  return redactAssignments(partiallyRedacted, MARKER).replace(LONG_WORD, (word, offset: number, input: string) => {
    // The letter of an escape such as `\n` is not part of `word`.
    const start = input[offset - 1] === '\\' && /^[nrt]/.test(word) ? 1 : 0;
    return word.slice(0, start) + redactKnownTokens(word.slice(start));
  });
}

/** Distinguishes a token from an identifier such as `hf_hub_download_timeout`. */
function isLikelyToken(text: string): boolean {
  return /[A-Za-z0-9]{16}/.test(text) || (/\d/.test(text) && /[A-Z]/.test(text));
}

/** Distinguishes Base64-encoded `user:password` from a word, as in "Basic authentication". */
const isBasicCredentials = (base64: string) => /^[ -~]*:/.test(Buffer.from(base64, 'base64').toString('latin1'));

type Range = readonly [start: number, end: number];
type Scanner = { file?: (source: { content: string; filePath: string; ext: string }) => unknown };

const EXCLUDED_RULE_IDS = /-(filter-comments|gcp|privatekey|basicauth|database-connection-string)$/;
const reportedRanges: Range[] = [];
// The rules are called directly, because secretlint's runner profiles every call and can be disabled by a comment in
// the text.
const context = {
  createTranslator: () => () => '',
  report: ({ range }: { range: Range }) => reportedRanges.push(range),
};
const scanners = rules
  .filter((rule) => !EXCLUDED_RULE_IDS.test(rule.meta.id))
  .map((rule) => rule.create(context as never, { enableIDScanRule: true }) as Scanner);

function redactKnownTokens(word: string): string {
  if (!TOKEN_RUN.test(word) || !isLikelyToken(word)) return word;
  for (const scanner of scanners) scanner.file?.({ content: word, filePath: '', ext: '' });
  let redacted = '';
  let endOffset = 0;
  for (const [start, end] of reportedRanges.splice(0).sort((a, b) => a[0] - b[0])) {
    if (start >= endOffset) redacted += word.slice(endOffset, start) + MARKER;
    endOffset = Math.max(endOffset, end);
  }
  return redacted + word.slice(endOffset);
}
