/* Regular expression sources for the phrases that several kinds of rule share. */

export const NEGATION =
  "(?:(?:please|always|you|agents?|we) )?(?:(?:must|should|shall|may|do) (?:not|never)|never|don't|dont|mustn't|shouldn't|avoid)(?:,? ever,?)?";
export const MODAL =
  "(?:(?:please|always|also|then|first|finally|you|agents?|must|should|need to|(?:make sure|be sure|remember) to|(?:do not|don't) forget to),? )*";
const ADVERB =
  '(?:directly|manually|by hand|yourself|ever|either|at all|anywhere|here|on the host(?: machine)?|in (?:PRs|pull requests)|for anything|for any reason|under any circumstances?|(?:in|for|on) (?:this|the) (?:repo|repository|project|codebase|workspace|monorepo))';
/** What may follow a prohibited object without restricting the rule: an adverb, a reason or the alternative. */
export const TAIL =
  `(?:,? (?:or )?${ADVERB})*(?:,? (?:because|since|as (?:it|they|this|these)|which|to (?:ensure|prevent)) .*|, (?:it|they|this|these|you|we)(?:'s|'re)? .*|` +
  ',? (?:and |but )?(?:always |instead |only )?(?:use|prefer) .*|, (?:instead|simply|just|always|only|even|then|run|regenerate|let|fix)\\b.*|, .* instead|, and \\S+ instead of \\S+)?';
/** A word that starts a restriction, as in "on the host". */
export const PREPOSITION =
  '(?:in|on|for|to|with|without|from|as|at|if|when|while|during|before|after|against|inside|outside|that|but|just|only)';
/** Further objects in plain words, as in "`tsc` or other compilers". A preposition could restrict all the objects. */
export const OTHER_OBJECTS = `(?:(?:,? (?:or|and|nor)|,)(?! (?:use|prefer|instead|simply|always|it|they|this) )(?: (?!(?:${PREPOSITION}|n?or|and)\\b)[\\w-]+){1,4})*`;
