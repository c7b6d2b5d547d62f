import type { DirectiveCheck } from '../../model/directive';
import { parseGlob, parsePathPhrase } from './globs';
import { NEGATION, TAIL } from './phrases';
import { compileClausePattern, decodeTerms, TERM, TERM_LIST } from './terms';

const MANNER = '(?:(?:manually|directly|hand)[ -])?';
const EDIT_VERB = `${MANNER}(?:edit(?:ing)?|modify(?:ing)?|touch(?:ing)?|chang(?:e|ing)|alter|patch|update(?= .*(?:manually|by hand|generated))|(?<=manually )update|write (?:to|in|into)|(?:add|append) to|mak(?:e|ing) (?:manual |any )?(?:changes|edits) (?:to|in))`;
const OTHER_VERB = `${MANNER}(?:read|delete|remove|create|commit|suggest|move|rename|add|format|lint)`;
const VERB_SEPARATOR = '(?:,? or |,? and |, |/)';
const EDIT_VERBS = `(?:${OTHER_VERB}${VERB_SEPARATOR})*${EDIT_VERB}(?:${VERB_SEPARATOR}(?:${EDIT_VERB}|${OTHER_VERB}))*`;
const PARTICIPLE = `${MANNER}(?:edited|modified|changed|touched)`;
/** The part of a clause that forbids an edit of something which is named elsewhere. */
export const EDIT_PROHIBITION = `(?:${NEGATION} ${EDIT_VERBS}|(?:(?:must|should) (?:not|never)|cannot|not to) be ${PARTICIPLE}|never ${PARTICIPLE}|off[- ]limits)`;

const EDIT_PATTERN = compileClausePattern(
  `(?:${NEGATION} ${EDIT_VERBS}|no (?:manual|hand|direct)[ -]edits(?: to| in| of)?)(?: (?<object>.+?))??${TAIL}`,
);
const PASSIVE_EDIT_PATTERN = compileClausePattern(
  `(?:(?<object>.+?) )??(?:(?:is|are) (?:auto-?|automatically )?generated(?: (?:by|from) \\S+)?,? and )?(?:(?:is|are) )?${EDIT_PROHIBITION}${TAIL}`,
);
const DIRECTORY_USE_PATTERN = compileClausePattern(
  `${NEGATION} (?:use|(?:add|create|put) (?:new )?files (?:in|to|under)) (?<object>${TERM_LIST})${TAIL}`,
);
const PRONOUN_PATTERN = compileClausePattern(
  '|it|them|they|(?:this|that|these|those)(?: (?:generated )?files?| directory| folder)?|the (?:files?|JSON|output)|its contents',
);
const GENERATED_PATTERN = /generate[ds]|\bbuild (?:output|artifacts?)\b|\bvendored\b/i;
/** After these words, a term names the source or the generator of a generated path. */
const ORIGIN_PATTERN = /\b(?:by|from|via|with|using|run|edit|see)\b.*/i;
const SUBJECT_PATTERN = new RegExp(
  `^(?:(?:the|all) )?(?:(?:generated )?(?:files|everything|code) (?:in|under|within|inside) )?(${TERM_LIST})`,
  'i',
);
const GENERATED_PATH_PATTERN = new RegExp(
  `\\b(?:re)?generate[ds](?: (?!(?:by|from|via|with|using)\\b)\\w+){0,5}? (?:(?:at|in|under|into|to) )?(${TERM_LIST})`,
  'i',
);

/** Parses `clause` as a prohibition of edits. `precedingClauses` supply the object of "do not edit it". */
export function parsePathProhibition(
  clause: string,
  precedingClauses: string[],
  scopeDirectory: string,
): DirectiveCheck[] {
  const match = EDIT_PATTERN.exec(clause) ?? matchDirectoryUse(clause) ?? PASSIVE_EDIT_PATTERN.exec(clause);
  if (!match) return [];
  const { object = '' } = match.groups!;
  const phrase = PRONOUN_PATTERN.test(object) ? findAntecedent(precedingClauses) : object;
  // No restriction on a further object of a manual edit can apply to the first, which is generated.
  const firstObject = /\b(?:hand|manually)\b/i.test(clause) ? phrase.replace(/(?<=⟧),? or (?!⟦).*/, '') : phrase;
  const globs = parsePathPhrase(phrase, scopeDirectory) ?? parsePathPhrase(firstObject, scopeDirectory);
  return globs ? [{ type: 'path_avoided', globs }] : [];
}

/** Matches "never use `src/old/`". A single segment, such as `fix/`, may be the prefix of a branch. */
const matchDirectoryUse = (clause: string) =>
  decodeTerms(clause).every((term) => /^[\w.-]+\/[\w./-]+\/$/.test(term)) ? DIRECTORY_USE_PATTERN.exec(clause) : null;

/** Returns the paths that `precedingClauses` call generated, or else their only paths if they start with those. */
function findAntecedent(precedingClauses: string[]): string {
  const listPaths = (text: string) => decodeTerms(text).filter((term) => parseGlob(term, '') !== undefined);
  for (const clause of precedingClauses.slice(-3).reverse()) {
    if (!GENERATED_PATTERN.test(clause)) continue;
    const generatedPaths = GENERATED_PATH_PATTERN.exec(clause)?.[1];
    if (generatedPaths && listPaths(generatedPaths).length > 0) return generatedPaths;
    const isPredicate = new RegExp(`${TERM} (?:is|are|as) (?:\\w+ )?(?:auto-?)?generated`, 'i').test(clause);
    if (isPredicate) return new RegExp(TERM_LIST).exec(clause.replace(ORIGIN_PATTERN, ''))?.[0] ?? '';
  }
  // A label without a term may precede the subject.
  const text = precedingClauses
    .slice(
      Math.max(
        0,
        precedingClauses.findIndex((clause) => clause.includes('⟦')),
      ),
    )
    .join(' ');
  const subject = SUBJECT_PATTERN.exec(text)?.[1] ?? '';
  const otherText = GENERATED_PATTERN.test(text) ? text.replace(ORIGIN_PATTERN, '') : text;
  return listPaths(otherText).length === listPaths(subject).length ? subject : '';
}
