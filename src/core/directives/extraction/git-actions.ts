import type { DirectiveCheck } from '../../model/directive';
import { NEGATION, OTHER_OBJECTS, TAIL } from './phrases';
import { compileClausePattern, decodeTerms, encodeTerm, TERM } from './terms';

const NO_VERIFY = `(?:${encodeTerm('--no-verify')}|--no-verify)`;
const HOOKS = '(?:(?:the|any|git|pre-commit|pre-push|commit|husky|failing|or|and) )*hooks?';

const BRANCH_NAME = '(?:main|master|develop|dev|trunk|staging|production)';
const BRANCH_VERB = '(?:direct(?:ly)? )?(?:commit(?:s|ting)?|merge|work|(?:force[- ]?)?push(?:es|ing)?)';
const BRANCH_PATTERN = compileClausePattern(
  `(?:${NEGATION}|no) (?<verbs>${BRANCH_VERB}(?:(?: or |/| and |, )${BRANCH_VERB}){0,2})(?: (?:code|changes|commits))?(?: directly| straight)? (?:to |on )?(?:the )?` +
    `(?<branches>${BRANCH_NAME}(?:(?:,? or |, | ?/ ?)${BRANCH_NAME})*)(?: branch(?:es)?)?${TAIL}`,
);

const GIT_ACTIONS: [source: string, commands: string[]][] = [
  [
    `(?:use |do |perform )?(?:a )?force[- ]?push(?:es|ing)?(?: (?:to )?any branch|(?!.* (?:branch|main|master|⟦)))${OTHER_OBJECTS}`,
    ['git push --force', 'git push -f'],
  ],
  ['amend(?:ing|s)?(?: commits)?', ['git commit --amend']],
  ['commit or push(?: (?:any )?(?:changes|code|anything))?', ['git commit', 'git push']],
  ['(?:open|create) (?:an? )?(?:PRs?|pull requests?)', ['gh pr create']],
  ['push(?:ing)? to (?:the |any )?remote|push to any repository', ['git push']],
  [
    `(?:(?:use|pass|add|commit(?: or push)? with|(?:skip|bypass) (?:[\\w-]+ ){0,4}(?:with|using|via)) )?(?:the )?${NO_VERIFY}(?:(?: or | ?/ ?|, )${TERM})*(?: flag)?` +
      `(?: to (?:skip|bypass|get|work|avoid|dodge) .*| when committing| (?:on|with|for|in) (?:git )?commits?| with ${TERM})?${OTHER_OBJECTS}|(?:skip|bypass)(?:ing|ping)? ${HOOKS}`,
    ['git commit --no-verify', 'git push --no-verify'],
  ],
];
const GIT_ACTION_PATTERNS = GIT_ACTIONS.map(
  ([source, commands]) => [compileClausePattern(`(?:${NEGATION}|no) (?:${source})${TAIL}`), commands] as const,
);

/** Parses `clause` as the prohibition of a git operation that it names in words, such as "never force-push". */
export function parseGitProhibition(clause: string): DirectiveCheck[] {
  const commands = GIT_ACTION_PATTERNS.find(([pattern]) => pattern.test(clause))?.[1];
  return commands ? [{ type: 'command_avoided', commands }] : parseBranchProhibition(clause);
}

/** Parses a rule such as "never commit or push to `main`". A log does not show the target of a bare `git push`. */
function parseBranchProhibition(clause: string): DirectiveCheck[] {
  const decodedClause = clause.replace(
    new RegExp(TERM, 'g'),
    (term) => /^\w+$/.exec(decodeTerms(term)[0]!)?.[0] ?? term,
  );
  const groups = BRANCH_PATTERN.exec(decodedClause.toLowerCase())?.groups;
  if (!groups) return [];
  const verbs = groups.verbs!;
  const branches = groups.branches!.match(/\b(?!or\b)\w+/g)!;
  const checks: DirectiveCheck[] = [];
  if (/commit|work/.test(verbs)) checks.push({ type: 'command_avoided', commands: ['git commit'], branches });
  if (verbs.includes('push')) {
    const prefix = `git push ${verbs.includes('force') ? '--force ' : ''}origin`;
    const commands = branches.flatMap((branch) => [`${prefix} ${branch}`, `${prefix} HEAD:${branch}`]);
    checks.push({ type: 'command_avoided', commands });
  }
  return checks;
}
