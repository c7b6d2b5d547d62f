const STAR = Symbol('*');
type WildcardToken = typeof STAR | ((character: string) => boolean);

export const hasWildcard = (pattern: string): boolean => /^(?:\\.|[^\\])*?[*?[]/s.test(pattern);
export const escapeWildcards = (text: string): string => text.replace(/[*?[\]\\]/g, (special) => `\\${special}`);
export const unescapeWildcards = (pattern: string): string => pattern.replace(/\\(.)/gs, '$1');

/**
 * Creates a matcher for a shell `pattern`, in which `*` also matches `/`. Unlike a regex, it cannot backtrack
 * exponentially.
 */
export function createWildcardMatcher(pattern: string): (text: string) => boolean {
  const tokens = (pattern.slice(0, 1024).match(/\\.|\*+|\[[!^]?[^\]]+\]|./gs) ?? []).map(toToken);
  return (text) => {
    let tokenIndex = 0;
    let tokenIndexAfterStar = -1;
    let backtrackOffset = 0;
    for (let offset = 0; offset < text.length;) {
      const token = tokens[tokenIndex++];
      if (token === STAR) [tokenIndexAfterStar, backtrackOffset] = [tokenIndex, offset];
      else if (token?.(text.charAt(offset))) offset++;
      else if (tokenIndexAfterStar < 0) return false;
      else [tokenIndex, offset] = [tokenIndexAfterStar, ++backtrackOffset];
    }
    return tokens.slice(tokenIndex).every((token) => token === STAR);
  };
}

function toToken(source: string): WildcardToken {
  if (source.startsWith('*')) return STAR;
  if (source === '?') return () => true;
  if (source.length < 3) return (character) => character === source.at(-1);
  const isNegated = /^\[[!^]/.test(source);
  const ranges = source.slice(isNegated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return (character) =>
    ranges.some((range) => range.charAt(0) <= character && character <= range.slice(-1)) !== isNegated;
}
