// Scripts that have no spaces between words, or that attach particles to words.
const UNSEGMENTED_SCRIPTS =
  '\\u0e01-\\u0eff\\u1100-\\u11ff\\u3005\\u3041-\\u309f\\u30a1-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{3134f}';
const LETTER = `[[\\p{L}\\p{M}\\p{N}]--[${UNSEGMENTED_SCRIPTS}]--\\p{Variation_Selector}]`;
const WORD = new RegExp(`[${UNSEGMENTED_SCRIPTS}]+|[CcFf](?:\\+\\+|#)|${LETTER}+(?:_+${LETTER}+)*`, 'gv');
const STARTS_UNSEGMENTED = new RegExp(`^[${UNSEGMENTED_SCRIPTS}]`, 'u');
// An upper-case letter starts a part, except inside an acronym or before its plural: parse|HTML|Doc, user|IDs.
const PART_BOUNDARY = /_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const NON_ASCII = /[^\0-\x7f]/;
const LETTER_REPLACEMENTS: Record<string, string> = {
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ', ё: 'е',
}; // prettier-ignore

/**
 * Splits `text` into words without normalising them. An identifier is one word, and so is a run of Chinese or Japanese
 * characters.
 */
export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** Splits `getUserProfile` or `get_user_profile` into three parts. A plain word has one part. */
export function splitIdentifier(word: string): string[] {
  return word.split(PART_BOUNDARY);
}

/**
 * Converts `text` to lower case and removes accents, so that variants compare equal. Marks that form a different letter
 * (й, が) are retained.
 */
export function foldCaseAndAccents(text: string): string {
  if (!NON_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f](?<=[a-zα-ω].)[\u0300-\u036f]*/g, '')
    .normalize('NFC')
    .replace(/[ßæœøłđıςё]/g, (letter) => LETTER_REPLACEMENTS[letter] ?? letter);
}

/** Returns whether `word` is a run of Chinese, Japanese, Korean or Thai characters, which may contain several words. */
export const isUnsegmentedScript = (word: string): boolean => STARTS_UNSEGMENTED.test(word);

/** Returns the overlapping character pairs of `run`, which allow matching any word in it without a dictionary. */
export function listCharacterBigrams(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}
