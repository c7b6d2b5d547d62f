import type { DirectiveCheck } from '../../model/directive';
import { EMOJI } from './constructs';
import { NEGATION } from './phrases';
import { compileClausePattern, decodeTerms, TERM } from './terms';

/** Matches only at the start of a message that git did not generate. */
const SUBJECT_START = String.raw`(?<![\s\S])(?!Merge |Revert |fixup! |squash! )`;
const TYPE_SUFFIX = String.raw`(?:\([^)]*\))?!?: `;

const SUBJECT_NOUN = '(?:the |a |your )?(?:(?:commit )?(?:subject|summary|header|title)s?(?: lines?)?|first line)';
const SUBJECT_PATTERN = new RegExp(`\\b${SUBJECT_NOUN}\\b`, 'i');
const LENGTH_PATTERN =
  /(?:(?:under|below|less than|within|at most|max(?:imum)?(?: of)?|no (?:more|longer) than|not exceed|up to|limit\w*(?: [\w ]{1,25})? to|≤|<=?) ?(?<limit>\d{2,3}) ?char|(?<suffixedLimit>\d{2,3}) char\w* (?:max|or (?:less|fewer)))/i;
const APPROXIMATION_PATTERN =
  /\b(?:about|around|roughly|aim|try|prefer\w*|ideal\w*|soft|hard|target|after|excluding)\b|~/i;
const NO_PERIOD_PATTERN = new RegExp(
  `(?:^|, |and |with )(?:no (?:trailing (?:period|full stop|dot)|(?:period|full stop|dot) at the end)|${NEGATION} end (?:${SUBJECT_NOUN} )?with a (?:period|full stop))`,
  'i',
);
const NO_EMOJI_PATTERN = compileClausePattern(`(?:no|${NEGATION} (?:use|add|include)) emojis?(?: in commit.*)?`);
const NO_CONVENTION_PATTERN = compileClausePattern(
  `(?:no|${NEGATION} use) conventional[ -]commits?(?: prefix(?:es)?| format| style)?`,
);
const TYPE_LABEL = '(?:(?:valid|allowed|accepted|supported|commit) )*types?';
const TYPE_LABEL_PATTERN = compileClausePattern(TYPE_LABEL);
const TYPE_LIST_PATTERN = compileClausePattern(
  `(?<label>${TYPE_LABEL} (?:are|(?:is|must be) one of) )?(?<list>[a-z]+(?:(?:,? (?:and|or) |, | ?[|/] ?| )[a-z]+){3,20})`,
);

/** Parses `clause`, which concerns commits, as limits on the subject line. `label` is the clause before it. */
export function parseSubjectRules(clause: string, label: string): DirectiveCheck[] {
  const text = `${label} ${clause}`;
  const isAboutBody = /\b(?:body|bodies|bullets?|footer|wrap)/i.test(text);
  const patterns: string[] = [];
  const { limit, suffixedLimit } = LENGTH_PATTERN.exec(clause)?.groups ?? {};
  // "Under 72" is commonly meant to include 72.
  const maxLength = Number(limit ?? suffixedLimit);
  if (maxLength && SUBJECT_PATTERN.test(text) && !isAboutBody && !APPROXIMATION_PATTERN.test(clause))
    patterns.push(`${SUBJECT_START}.{${maxLength + 1}}`);
  if (NO_PERIOD_PATTERN.test(clause) && !isAboutBody) patterns.push(String.raw`${SUBJECT_START}.*[^.\n]\.$`);
  if (NO_EMOJI_PATTERN.test(clause)) patterns.push(`${SUBJECT_START}.*(?:${EMOJI})`);
  if (NO_CONVENTION_PATTERN.test(clause))
    patterns.push(`${SUBJECT_START}(?:feat|fix|chore|docs|refactor|test|perf|style)${TYPE_SUFFIX}`);
  const types = parseTypeList(clause, label);
  if (types) patterns.push(String.raw`${SUBJECT_START}(?!(?:${types.join('|')})\b)\w+${TYPE_SUFFIX}`);
  return patterns.map((pattern) => ({ type: 'commit_message', pattern, isForbidden: true }));
}

/** Returns the permitted types of a conventional commit, if `clause` is a closed list of them. */
function parseTypeList(clause: string, label: string): string[] | undefined {
  const decodedClause = clause.replace(new RegExp(TERM, 'g'), (term) => decodeTerms(term)[0]!.replace(/:$/, ''));
  const groups = TYPE_LIST_PATTERN.exec(decodedClause)?.groups;
  if (!groups || !(groups.label || TYPE_LABEL_PATTERN.test(label))) return undefined;
  const types = groups.list!.match(/\b(?!(?:and|or)\b)\w+/g)!;
  return types.includes('feat') && types.includes('fix') && !types.includes('etc') ? types : undefined;
}
