const KEY_KIND = 'api|access|account|app|auth|client|encryption|license|master|private|secret|signing|subscription';
const SECRET_NOUN = String.raw`pass(?:word|wd|phrase)|(?:pass|pw)(?<=[a-z]_(?:pass|pw))|pwd|пароль|secret|token|credentials?|(?:${KEY_KIND})[_ -]?key(?:_base)?|key(?<=_key)(?=\W{1,6}[a-z\d]{24})`;
const SECRET_NAME = String.raw`(?:${SECRET_NOUN})(?:_?v?\d|_(?:prod(?:uction)?|stag(?:e|ing)|dev|test|live|old|new))?`;
const SEPARATOR = String.raw`(?:\\?["']\]?|\*\*|\x60| \[None\])?[ \t]{0,20}(?::=|=>|：|=(?!=)|:(?:\*\*| ?\w{3,6} =)?(?![:/]))[ \t]{0,20}| is:? |(?<=--[a-z-]{3,30}) (?!-)`;
const QUOTED_VALUE = String.raw`("""|\\?["'\x60]|[“‘])([^\n]{0,1000}?)(\3|[”’])`;
const UNQUOTED_VALUE = String.raw`[^\s"'\x60]+?(?=[,;&][\w ]{1,30}=|[.,;)}]{0,3}(?:[\s"'\x60]|\\n|$))`;
const ASSIGNMENT = new RegExp(`(${SECRET_NAME})(${SEPARATOR})(?:${QUOTED_VALUE}|(${UNQUOTED_VALUE}))`, 'gi');

/** Matches a value that is empty, a placeholder, or a reference to a secret stored elsewhere. */
const PLACEHOLDER_VALUE =
  /^(?:$|\$[A-Z_]+$|\$[a-z_]+$|\$[{(]|%[\w(]+[%)]|\{[{\w.]+\}|\{\{|<[^\d]|\[redacted|[*•.…]+$|x{3,}$|your[_ -]|(?:null|nil|none|undefined|true|false)$)/i;
const EXPRESSION = /^(?:[A-Za-z_][\w.?:]*[([<]|[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+!?$|[[{(]|~?\.{0,2}\/[\w.-]+\/)/;
const TYPE_OR_KEYWORD = /^(?:str(?:ing)?|bytes|text|any|bool(?:ean)?|number|required|optional|await|new|SecretStr)$/i;

/**
 * Replaces the value in `password=…`, `"apiKey": "…"`, `--token …` and similar forms with `marker`. Code that only
 * references a secret is unchanged.
 */
export function redactAssignments(text: string, marker: string): string {
  return text.replace(ASSIGNMENT, (match, ...groups: [string, string, string?, string?, string?, string?, number?]) => {
    const [name, separator, openingQuote = '', quoted, closingQuote = '', unquoted = '', offset = 0] = groups;
    const followingText = text.slice(offset + match.length, offset + match.length + 2);
    const isSecret =
      quoted === undefined ? isUnquotedSecret(name, separator, unquoted, followingText) : isSecretLiteral(name, quoted);
    return isSecret ? name + separator + openingQuote + marker + closingQuote : match;
  });
}

/**
 * A password can be any word. "Token" and "key" are ambiguous, so their `value` is a secret only if it does not
 * resemble a plain word.
 */
function isSecretLiteral(name: string, value: string): boolean {
  if (PLACEHOLDER_VALUE.test(value)) return false;
  if (/^p(?:ass|w)|secret|пароль/i.test(name)) return true;
  return value.length >= 8 && !value.includes(' ') && /\d|[A-Za-z]{16}/.test(value);
}

function isUnquotedSecret(name: string, separator: string, value: string, followingText: string): boolean {
  const isEnvironmentVariable = name === name.toUpperCase() && separator === '=';
  if (value.length < 4 || !isSecretLiteral(name, value) || TYPE_OR_KEYWORD.test(value)) return false;
  if (EXPRESSION.test(value)) return isEnvironmentVariable && /\d/.test(value) && !/^[~./]/.test(value);
  if (isEnvironmentVariable || /[\d!@#$%^&*+]/.test(value.replace(/[!*]{1,3}$/, ''))) return true;

  // The value is a plain word. Treat it as prose or a variable name unless it is formatted like a setting.
  if (separator.startsWith(' is') || /^[,)]/.test(followingText) || value.toLowerCase() === name.toLowerCase())
    return false;
  if (separator === '=') return true;
  const isAtLineEnd = /^(?:\r|\n|\\n|$)/.test(followingText);
  return isAtLineEnd && (separator.includes(':') || !/_|[a-z][A-Z]/.test(value));
}
