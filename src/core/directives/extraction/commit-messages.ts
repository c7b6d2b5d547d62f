import { CLIENTS } from '../../clients/definitions';
import type { DirectiveCheck } from '../../model/directive';
import { parseSubjectRules } from './commit-subjects';
import type { ClauseContext } from './context';
import { NEGATION } from './phrases';
import { compileClausePattern, decodeTerms, TERM } from './terms';

/** Matches only at the start of the message, and also accepts the subjects that git generates. */
const CONVENTIONAL_SUBJECT = String.raw`(?<![\s\S])(?:\w+(?:\([^)]*\))?!?: \S|Merge |Revert |fixup! |squash! )`;
/** A stored pattern has no flags, so that each name matches its initial in either case. */
const CLIENT_NAME = CLIENTS.map(({ id }) => id.replace(/^./, (initial) => `[${initial.toUpperCase()}${initial}]`)).join(
  '|',
);
const AGENT_TRAILER = String.raw`[Cc]o-[Aa]uthored-[Bb]y:.*\b(?:${CLIENT_NAME})(?:agent)?\b`;

/** The words that may precede the name of the convention in a sentence that requires it. */
const REQUIREMENT_WORDS =
  '(?:(?:all|every|each|git|commits?|messages?|subjects?|lines?|and|&|PRs?|pull requests?|titles?|always|we|must|should|please|strictly|this|the|project|repo|repository|uses?|follows?|write|writes|keep|make|create|enforces?|requires?|adheres?|conforms?|sticks?|to|be|are|is|written|formatted|using|with|in|as|following|standard|a|format|style|short|concise|clear|small|focused|logical(?:ly)?|meaningful|consistent|lowercase|atomic|descriptive|imperative|scoped|English),? )*';
const CONVENTION_PATTERN = compileClausePattern(
  `(?:${REQUIREMENT_WORDS}|(?:(?!not |never |no )[\\w-]+,? ){0,3}commits(?:,? (?!not |never |no )[\\w-]+){1,8},? (?:as|using|following) )(?<name>(?:conventional|semantic)[ -]commits?|conventional(?= (?:messages|format|style|prefixes)|$))(?<rest>[ ,-].*)?`,
);
/** After the name, these words make the sentence a description, or a rule for something else. */
const OTHER_SUBJECT_PATTERN =
  /^ (?:(?:is|are)(?! (?:required|enforced|mandatory))|drives?|triggers?|generates?)\b|\b(?:preferred|recommended|encouraged|welcome|changesets?|branch)/i;
const TEMPLATE_PATTERN = compileClausePattern(
  `${REQUIREMENT_WORDS}(?:(?:form|pattern|convention) )?${TERM}(?:,? (?:format|style|followed by|with|where|type|or ⟦|e\\.g\\.).*)?`,
);
const TEMPLATE_TERM_PATTERN =
  /^[<{]?type[>}]?(?:\[?\([<{]?(?:optional[ -])?scope[>}]?\)\]?|\[optional scope\])?(?:!|\[!\])?: /;
const PREFIX_PATTERN = /^(?:always )?(?:prefix|start|begin|use)\b[\w ]{0,40}⟦/i;
const TITLE_PATTERN = /\b(?:PRs?|pull requests?|titles?)\b/i;

const AGENT = `\\b(?:AI|LLM|agents?|assistant|${CLIENT_NAME}|tool|model)`;
const NO_TRAILER_PATTERN = compileClausePattern(
  `(?:(?:(?:git )?commit(?:s| messages)(?:,| and| or)?[^⟦]{0,80}? )?${NEGATION} (?:add|include|contain|use|append|put|list|write|insert|credit|sign)(?:ing)?|no)\\b(?:(?! (?:without|human|other|others)\\b).){0,70}?(?:co-?author|${AGENT}[\\w/ -]{0,12} attribution|attribution (?:trailers|lines|footers))(?:(?! (?:for|of|unless) ).)*|` +
    `${NEGATION} (?:mention|credit|reference|attribute|sign(?= commits as ))\\b(?=.*\\b${AGENT}\\b)(?=.*\\bcommit).*`,
);

const REQUIRED_TRAILER_PATTERN = compileClausePattern(
  '(?:(?:always )?end (?:all |every )?commit(?:s| messages?) with|(?:all |every )?(?:AI |agent )?commit(?:s| messages?)? must (?:include|end with|have)) (?:an? |the )?co-authored-by(?: trailer| line| footer)?(?: naming .*)?|' +
    '(?:when (?:creating commits|committing), |in (?:all|every) commit(?: message)?s?, )(?:always |you (?:must|should) )(?:add|include) (?:an? |the )?"?co-author.*|' +
    '(?:always )?(?:add|include) (?:an? |the )?co-authored-by(?: trailers?| lines?)? (?:to|in) (?:all|every) commits?(?:, (?:indicating|naming|with) .*)?',
);

const SIGN_OFF_PATTERN = compileClausePattern(
  '(?:all |every )?commits? (?:must (?:include|have|carry)|requires?) (?:an? )?(?:DCO )?sign-?off(?: line| trailer)?|(?:all )?commits must be signed[ -]off|(?:always )?sign off (?:on )?(?:all|every|your) commits?',
);

/** Parses `clause` as rules for commit messages. `label` is the clause before it. */
export function parseCommitMessageRules(clause: string, label: string, context: ClauseContext): DirectiveCheck[] {
  const isAboutMessages =
    /\bcommit/i.test(`${label} ${clause}`) ||
    (context.isAboutCommits &&
      !context.isAboutTitles &&
      !/\b(?:PRs?|pull requests?|branch\w*)\b/i.test(`${label} ${clause}`));
  return [
    ...parseFormatRule(clause, context),
    ...(isAboutMessages && !context.isNegative ? parseSubjectRules(clause, label) : []),
  ];
}

/** Parses `clause` as a requirement of Conventional Commits, or as a forbidden or required trailer. */
function parseFormatRule(clause: string, context: ClauseContext): DirectiveCheck[] {
  const decodedClause = clause.replace(new RegExp(TERM, 'g'), (term) =>
    /^co-authored-by/i.test(decodeTerms(term)[0]!) ? 'co-authored-by' : term,
  );
  const isAboutCommits = context.isAboutCommits || /\bcommit|\bgit history/i.test(clause);
  const isAboutDescriptions = context.isAboutTitles && !/\bcommit|trailer|co-authored-by/i.test(decodedClause);
  if (
    !isAboutDescriptions &&
    NO_TRAILER_PATTERN.test(decodedClause) &&
    (isAboutCommits || /co-?author|trailer/i.test(decodedClause))
  )
    return [{ type: 'commit_message', pattern: AGENT_TRAILER, isForbidden: true }];
  if (context.isNegative || !isAboutCommits) return [];
  if (SIGN_OFF_PATTERN.test(clause)) return [{ type: 'commit_message', pattern: '^Signed-off-by: ' }];
  if (REQUIRED_TRAILER_PATTERN.test(decodedClause))
    return [{ type: 'commit_message', pattern: '^Co-[Aa]uthored-[Bb]y: ' }];
  return requiresConvention(clause, context) ? [{ type: 'commit_message', pattern: CONVENTIONAL_SUBJECT }] : [];
}

function requiresConvention(clause: string, { isAboutTitles }: ClauseContext): boolean {
  const { name = '', rest = '' } = CONVENTION_PATTERN.exec(clause)?.groups ?? {};
  const otherText = clause.replace(name, '');
  const namesCommits = /\bcommit|\bmessages\b/i.test(otherText);
  if (!namesCommits && (isAboutTitles || TITLE_PATTERN.test(otherText))) return false;
  if (name) return !OTHER_SUBJECT_PATTERN.test(rest);
  const terms = decodeTerms(clause);
  if (PREFIX_PATTERN.test(clause) && terms.includes('feat:') && terms.includes('fix:')) return true;
  return TEMPLATE_PATTERN.test(clause) && TEMPLATE_TERM_PATTERN.test(terms[0]!);
}
