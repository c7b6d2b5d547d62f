import type { DirectiveCheck } from '../../model/directive';
import { isCheckLabel, isChecklistLeadIn, QUALIFIER_PATTERN, simplifyChecklistEntry } from './checklists';
import { isKnownCommand, parseAvoidedCommand } from './commands';
import { parseCommitMessageRules } from './commit-messages';
import {
  type ClauseContext,
  CONDITION_PATTERN,
  enterAncestor,
  EXCEPTION_PATTERN,
  HEDGE_PATTERN,
  statesCondition,
} from './context';
import { parseGitProhibition } from './git-actions';
import { rewriteParaphrases } from './paraphrases';
import { NEGATION } from './phrases';
import { parseProhibition } from './prohibitions';
import { parseRequirement } from './requirements';
import type { Sentence, Statement } from './statements';
import { compileClausePattern, decodeTerms, encodeTerm, TERM } from './terms';
import { splitTrigger } from './triggers';

const CLAUSE_SEPARATOR_PATTERN = new RegExp(
  `(: |; | ?[—–] ?| ?→ (?!⟦\\w+⟧ \\w)|→(?! )| --?>? |,(?: and| but| so)? (?=(?:${NEGATION}|no) )| and (?!must |should )(?=(?:${NEGATION}|no) ))`,
  'i',
);
const LONE_TERM_PATTERN = compileClausePattern(`${TERM}(?: && ${TERM})*`);
/** A rule with a verb and an object of its own, whose "unless" does not concern the sentence before it. */
const SEPARATE_RULE_PATTERN =
  /^(?:(?!\b(?:it|this|that|them|these|so|skip|run|use|commit|push|edit|modify|ask|if)\b).){12,}\b(?:unless|until|without)\b/i;
const EXCEPTION_START_PATTERN = /^(?:the |one )?(?:only )?exceptions?\b/i;
const COMMAND_EXCEPTION_PATTERN = new RegExp(
  `^(?:the )?(?:only |one )?exception is (?:the )?(${TERM})(?! or | and )`,
  'i',
);
const PARENTHESIS_PATTERN = / ?\(([^()]*)\)/g;
/** Names what is permitted in place of a prohibited term, as in "(only `console.error` in handlers)". */
const ALTERNATIVE_PATTERN = new RegExp(`^(?:only |use )+${TERM}`, 'i');
/** A clause or remark that restricts the requirement before it, as opposed to one that gives a reason. */
const RESTRICTION_PATTERN =
  /^(?:but |and )?(?:only|or|if|when|whenever|while|during|skip|optional|recommended)\b|\b(?:if|when)\b.*\b(?:chang|touch|modif|edit|add)|(?<!check |the |-)\bonly\b/i;

/** Returns the checks that each sentence of `statement` states. */
export function parseStatement(statement: Statement, scopeDirectory: string): Map<Sentence, DirectiveCheck[]> {
  const checksBySentence = new Map<Sentence, DirectiveCheck[]>();
  const statementTerms = statement.sentences.flatMap(({ text }) => decodeTerms(text));
  let context = statement.ancestors.reduce(enterAncestor, {
    scopeDirectory,
    statementTerms,
    isTopLevel: statement.isTopLevel,
  });
  // A checklist is made of items and code lines. Prose under its heading can be about anything.
  if (statement.kind === 'paragraph') context = { ...context, prohibition: undefined };
  const precedingClauses: string[] = [];
  statement.sentences.forEach((sentence, index) => {
    const nextSentence = statement.sentences[index + 1] ?? statement.children[0]?.sentences[0];
    const nextText = nextSentence?.text ?? '';
    // In "Commits must include:", the object is the code block that follows.
    const takesNextTerm = /\bmust (?:include|end with)$/i.test(sentence.text) && LONE_TERM_PATTERN.test(nextText);
    const text = rewriteParaphrases(takesNextTerm ? `${sentence.text} ${nextText}` : sentence.text);
    const hasLaterException = statement.sentences
      .slice(index + 2)
      .some((later) => EXCEPTION_START_PATTERN.test(later.text));
    const hasException =
      EXCEPTION_PATTERN.test(text) ||
      hasLaterException ||
      (isExceptionToPrevious(nextText) && !exemptsOtherProgram(nextText, text));
    const sentenceContext = index === 0 ? context : { ...context, prohibition: undefined };
    const checks = hasException ? [] : parseSentence(text, precedingClauses, sentenceContext);
    checksBySentence.set(sentence, checks);
    if (checks.length === 0 && /^(?:if|when|while|during|for|in|on) /i.test(sentence.text))
      context = { ...context, isConditional: true };
  });
  restrictToExactCommands(statementTerms, [...checksBySentence.values()].flat());
  return checksBySentence;
}

/** In "use `go test ./api`, not `go test`", the prohibited command is a prefix of the recommended one. */
function restrictToExactCommands(terms: string[], checks: DirectiveCheck[]): void {
  for (const check of checks) {
    if (check.type !== 'command_avoided') continue;
    const otherTerms = terms.filter(
      (term) => !check.commands.some((command) => command === parseAvoidedCommand(term, true)),
    );
    if (check.commands.some((command) => otherTerms.some((term) => term.startsWith(`${command} `))))
      check.isExact = true;
  }
}

const isExceptionToPrevious = (text: string) =>
  /^(?:but|however|(?:required|needed) (?:for|if|when)|only(?! use ⟦\w+⟧$)|use (?:it|them) only|skip|otherwise)\b/i.test(
    text,
  ) ||
  EXCEPTION_START_PATTERN.test(text) ||
  (EXCEPTION_PATTERN.test(text) && !SEPARATE_RULE_PATTERN.test(text));

/** Whether `exception` permits only a command that `rule` does not name, as in "The exception is `uv run pytest`". */
function exemptsOtherProgram(exception: string, rule: string): boolean {
  const [command = ''] = decodeTerms(COMMAND_EXCEPTION_PATTERN.exec(exception)?.[1] ?? '');
  const getProgram = (term: string) => term.split(' ')[0];
  return isKnownCommand(command) && !decodeTerms(rule).some((term) => getProgram(term) === getProgram(command));
}

/** Parses each clause of `text`, and appends it to `precedingClauses`. */
function parseSentence(text: string, precedingClauses: string[], outerContext: ClauseContext): DirectiveCheck[] {
  const parts = (outerContext.trigger ? simplifyChecklistEntry(text) : text)
    .replace(PARENTHESIS_PATTERN, (parenthesis) => parenthesis.replaceAll(' ', '\0'))
    .split(CLAUSE_SEPARATOR_PATTERN)
    .map((part) => part.replaceAll('\0', ' '));
  const checks: DirectiveCheck[] = [];
  let context = outerContext;
  for (let index = 0; index < parts.length; index += 2) {
    const part = parts[index]!;
    const clause = part.replace(PARENTHESIS_PATTERN, '').trim();
    const remarks = Array.from(part.matchAll(PARENTHESIS_PATTERN), ([, remark]) => remark!);
    const followingClauses = parts.slice(index + 1).filter((_, offset) => offset % 2 === 1);
    const isCondition = (remark: string) => statesCondition(remark) && !ALTERNATIVE_PATTERN.test(remark);
    const isHedged = HEDGE_PATTERN.test(clause) || HEDGE_PATTERN.exec(followingClauses[0] ?? '')?.index === 0;
    const triggerRemark = remarks.find((remark) => statesTrigger(remark, context));
    if (isHedged || remarks.some((remark) => remark !== triggerRemark && isCondition(remark))) break;
    const qualifiers = [...remarks.filter((remark) => remark !== triggerRemark), ...followingClauses];
    const clauseChecks = parseClause(clause, qualifiers, precedingClauses, context);
    precedingClauses.push(clause);
    if (context.isConditional) {
      checks.push(...clauseChecks.filter((check) => holdsInAnySituation(check, clause)));
      continue;
    }
    if (triggerRemark) checks.push(...parseClause(triggerRemark, followingClauses, precedingClauses, context));
    else checks.push(...clauseChecks);
    if (!statesCondition(clause) && clauseChecks.length === 0)
      for (const remark of remarks.filter((remark) => /^(?:always )?run ⟦\w+⟧ before /i.test(remark)))
        checks.push(...parseRequirement(remark, context));
    for (const remark of remarks.flatMap((remark) => remark.split(CLAUSE_SEPARATOR_PATTERN)))
      if (!statesCondition(clause) && !(isDescription(clause) && /^no /i.test(remark)))
        checks.push(...parseProhibition(remark, precedingClauses, context));
    const labelContext = enterLabel(context, clause);
    const isLabel = parts[index + 1] === ': ' || (labelContext.trigger && parts[index + 1] !== '; ');
    if (clauseChecks.length > 0) context = { ...context, trigger: undefined, prohibition: undefined };
    else if (isLabel) context = labelContext;
    else context = { ...context, trigger: undefined, prohibition: undefined, isConditional: statesCondition(clause) };
  }
  return checks;
}

/** The remark in "loaders are plain functions (no `'use server'`)" concerns only the subject of `clause`. */
const isDescription = (clause: string) => /\b(?:is|are|be|has|have|stays?|remains?)\b/i.test(clause);

/** Whether `check` is of a kind that a project does not limit to the situation under which `clause` is written. */
function holdsInAnySituation(check: DirectiveCheck, clause: string): boolean {
  const { type } = check;
  if (type === 'command_avoided') return check.commands.every((command) => /^git add |--no-verify$/.test(command));
  // A file that must not be edited by hand is generated.
  if (type === 'path_avoided') return /\b(?:manually|hand|generated)\b/i.test(clause);
  if (type === 'commit_message') return /attribution|conventional/i.test(clause);
  // A piece of code that consists of several words occurs only in its situation.
  return type === 'text_avoided' && decodeTerms(clause).every((term) => term === 'any' || term.includes(' '));
}

/** Whether `text` says when to run a command that is named elsewhere, as in "run before committing". */
const statesTrigger = (text: string, { scopeDirectory }: ClauseContext) =>
  splitTrigger(text, scopeDirectory).some(({ body }) => isChecklistLeadIn(body));

/** A label that names the kind of a check, as in "Lint: `make lint`", stays inside its checklist. */
function enterLabel(context: ClauseContext, label: string): ClauseContext {
  const inner = enterAncestor(context, label);
  return { ...inner, trigger: inner.trigger ?? (isCheckLabel(label) ? context.trigger : undefined) };
}

/** Returns the term that a later "it" refers to: a lone first term, or the only term if it is a doc or a command. */
function findSubject(precedingClauses: string[]): string {
  const [firstClause = ''] = precedingClauses;
  if (LONE_TERM_PATTERN.test(firstClause)) return firstClause;
  const [term = '', ...otherTerms] = decodeTerms(precedingClauses.join(' '));
  const isReferable = term.endsWith('.md') || (term.includes(' ') && isKnownCommand(term));
  return otherTerms.length === 0 && isReferable ? encodeTerm(term) : '';
}

/** `qualifiers` are the remarks of `clause` and the later clauses of its sentence. */
function parseClause(
  clause: string,
  qualifiers: string[],
  precedingClauses: string[],
  context: ClauseContext,
): DirectiveCheck[] {
  const qualifierText = qualifiers.join(' ');
  // In a checklist, "do not run X" holds only for that event, and "no `console.log`" for all that is committed.
  const isForEvent =
    context.trigger && !/\bnever\b|\bdirectly\b/i.test(clause) && parseGitProhibition(clause).length === 0;
  const prohibitions = parseProhibition(clause, precedingClauses, context).filter(
    ({ type }) => !isForEvent || type === 'text_avoided',
  );
  if (prohibitions.length > 0) return prohibitions;
  if (context.prohibition) {
    const continuedClause = `${context.prohibition} ${clause}`;
    // "`npm test` - runs the tests" under "Never" may be the recommended half of a comparison.
    if (CONDITION_PATTERN.test(qualifierText) || /\b(?:good|correct|right|without)\b/i.test(qualifierText)) return [];
    return [
      ...parseProhibition(continuedClause, [], context),
      ...parseCommitMessageRules(continuedClause, '', context),
    ];
  }
  const messageChecks = parseCommitMessageRules(clause, precedingClauses.at(-1) ?? '', context);
  if (messageChecks.length > 0 || (context.isNegative && !/\b(?:always|must)\b/i.test(clause))) return messageChecks;
  const isQualified =
    qualifiers.some((qualifier) => RESTRICTION_PATTERN.test(qualifier) || HEDGE_PATTERN.test(qualifier)) ||
    (context.trigger && !context.isReadingList && QUALIFIER_PATTERN.test(qualifierText));
  if (isQualified) return [];
  if (decodeTerms(clause).length > 0) {
    const checks = parseRequirement(clause, {
      ...context,
      isTopLevel: context.isTopLevel && precedingClauses.length === 0,
    });
    if (checks.length > 0) return checks;
  }
  return parseRequirementOfSubject(clause, precedingClauses, context);
}

/** In "`make vet` - run before committing", the object is a term of `precedingClauses`. */
function parseRequirementOfSubject(
  clause: string,
  precedingClauses: string[],
  context: ClauseContext,
): DirectiveCheck[] {
  const subject = findSubject(precedingClauses);
  if (!subject) return [];
  return splitTrigger(clause, context.scopeDirectory).flatMap(({ trigger, body }) => {
    const verb = /^(?:always |must )?(run|read)(?: it| this)?(?: first)?$/i.exec(body)?.[1];
    const describesSubject = subject === precedingClauses[0] && isChecklistLeadIn(body);
    return verb || describesSubject ? parseRequirement(`${verb ?? 'run'} ${subject}`, { ...context, trigger }) : [];
  });
}
