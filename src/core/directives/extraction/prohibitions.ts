import type { DirectiveCheck } from '../../model/directive';
import { createImportCheck, createTextCheck } from './code-patterns';
import { isKnownCommand, parseAvoidedCommand } from './commands';
import { isDiscouragedCode } from './constructs';
import type { ClauseContext } from './context';
import { parseGitProhibition } from './git-actions';
import { parseCodeLocation, TEST_GLOBS } from './globs';
import { parsePathProhibition } from './path-prohibitions';
import { NEGATION, OTHER_OBJECTS, PREPOSITION, TAIL } from './phrases';
import { LIBRARIES, PACKAGE_TOOL_PATTERN } from './programs';
import { compileClausePattern, decodeTerms, TERM, TERM_LIST } from './terms';

/** Every prohibition must match it. It spares most clauses the full patterns, which are slow to compile. */
const NEGATIVE_WORD_PATTERN =
  /\bno|cannot|never|(?:do|must|should)n'?t|avoid|forbidden|prohibited|banned|disallowed|off[- ]limits|instead of|rather than/i;
const PACKAGE_PURPOSE =
  '(?:,? (?:for|to) (?:all |any |\\w+ (?=package|depend))?(?:package|dependenc|deps|install|manag|add|everything|(?:repo |project )?commands|scripts)\\w*(?: (?:management|operations|dependencies|packages))?)?';
const OBJECT = `(?:(?:the|a|any|deprecated|legacy|explicit|new|inline|naked|system|relative|default|old|global|native|built-in|direct(?= ⟦\\w+⟧ usages)) )*(?<bare>(?:bare|plain|raw|direct|blanket) )?(?<list>${TERM_LIST})(?:,? etc)?(?: (?:commands?|types?|statements?|calls?|comments?|(?:type )?cast(?:s|ing)?|CLI|keyword|syntax|directives?|annotations?|attributes?|props?|assertions?|functions?|methods?|macros?|decorators?|hooks?|operators?|elements?|tags?|blocks?|declarations?|usages?|(?<module>imports?|library|module|package)))?`;
const LOCATION = `(?:(?: left)? (?<location>(?:in|to|outside(?: of)?) (?:(?:the )?(?:(?:committed|new|production|application|app|library|source|TypeScript) )?code(?:base)?|tests or production code|production(?: paths)?|TypeScript|test files|\\w+ files|JSX(?: components)?|any (?:component|file|module)|tests|${TERM_LIST})|for (?:logging|debugging)|to (?:suppress|silence|bypass|hide|work around|get around) .*))?`;
const OBJECT_TAIL = `${OBJECT}${OTHER_OBJECTS}${PACKAGE_PURPOSE}${LOCATION}${TAIL}`;
const USE_VERB =
  '(?:use|using|run|running|execute|invoke|call|calling|add|adding|introduce|leave|commit|write|raise|throw|rely on|depend on|import(?:ing)?(?: from)?|reach for|fall back to)';

const USE_PATTERN = compileClausePattern(
  `(?:${NEGATION}(?: (?:directly|manually(?! import)))?(?: (?<verb>${USE_VERB}(?: or (?:use|run|suggest|recommend|install))?))?|(?<determiner>no)) ${OBJECT_TAIL}`,
);
const PASSIVE_USE_PATTERN = compileClausePattern(
  `${OBJECT} (?:(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|disallowed|not (?:allowed|permitted))|(?:must|should) (?:not|never) be (?:used|run))${LOCATION}${TAIL}`,
);
const CONTRAST = '(?:(?:and |but )?(?:not|never)(?: use)?|(?:instead of|rather than)(?: (?<verb>using|running))?)';
const CONTRAST_PATTERN = compileClausePattern(
  `(?:(?:always|only|we|you must|this (?:project|repo|repository)) )*(?:use|(?<=(?:project|repo|repository) )uses|run|search with) (?:only )?(?:the )?(?<recommended>${TERM_LIST})(?: from ${TERM})?(?: exclusively| only|(?<style> patterns| style)| types?)?(?: (?:and|or) \\w+(?: \\w+)?)?${PACKAGE_PURPOSE}(?: as the package manager)?,? ${CONTRAST} ${OBJECT_TAIL}`,
);
/** Whatever is recommended, a package manager or a subcommand after the contrast is what must not run. */
const TOOL_CONTRAST_PATTERN = compileClausePattern(`(?<recommended>.*?),? ${CONTRAST} ${OBJECT_TAIL}`);
const ELLIPTICAL_PATTERN = compileClausePattern(`(?:not|instead of) ${OBJECT_TAIL}`);
const SUBJECT_PATTERN = new RegExp(`^${TERM_LIST}`);
/** A clause of this length names a topic or an alternative. A longer one may state a purpose. */
const MAX_LABEL_WORD_COUNT = 3;
const RECOMMENDATION_PATTERN = new RegExp(`^(?:(?:always )?use )?${TERM}(?: only| exclusively)?$`, 'i');
const ACTION_VERB = '(?:use|run|edit|modify|touch|add|commit|push|force[- ]push|amend|skip|bypass|import)';
const COORDINATION_PATTERN = new RegExp(`^(${NEGATION}) (.*\\S \\S.*,? n?or ${ACTION_VERB}\\b.*)`, 'i');
const ACTION_SEPARATOR_PATTERN = new RegExp(`(?:,? n?or|,) (?=${ACTION_VERB}\\b)`, 'i');
/** A name with so many uses that a contrast concerns only one of them. */
const isGeneralName = (term: string) =>
  /^(?:use(?:Effect|State|Ref|Memo|Context)|set(?:Timeout|Interval)|assert|<(?:div|span)>)$/.test(term);
const RESTRICTION_PATTERN = new RegExp(` ${PREPOSITION} `, 'i');

/**
 * Parses `clause` as a prohibition of commands, paths or code. `precedingClauses` are the earlier clauses of its
 * statement, which supply the object of "do not edit it" and the alternative in "`pnpm` (not `npm`)".
 */
export function parseProhibition(clause: string, precedingClauses: string[], context: ClauseContext): DirectiveCheck[] {
  if (!NEGATIVE_WORD_PATTERN.test(clause)) return [];
  const parseAction = (action: string) => [
    ...parseGitProhibition(action),
    ...parsePathProhibition(action, precedingClauses, context.scopeDirectory),
    ...parseUseProhibition(action, precedingClauses, context),
  ];
  const [, negation, coordination] = COORDINATION_PATTERN.exec(clause) ?? [];
  const actions = coordination?.split(ACTION_SEPARATOR_PATTERN) ?? [];
  // A restriction on the last action of "never run `a` or edit `b` on a release branch" may apply to all of them.
  const lastAction = actions.at(-1) ?? '';
  const namesBranch = decodeTerms(lastAction).some((term) => /^(?:main|master|develop)$/.test(term));
  const checks =
    RESTRICTION_PATTERN.test(lastAction) || namesBranch
      ? []
      : actions.flatMap((action) => parseAction(`${negation} ${action}`));
  return checks.length > 0 ? checks : parseAction(clause);
}

function parseUseProhibition(clause: string, precedingClauses: string[], context: ClauseContext): DirectiveCheck[] {
  const precedingText = precedingClauses.join(' ');
  const subject = SUBJECT_PATTERN.exec(precedingText)?.[0] ?? '';
  const isOnlySubject = subject && decodeTerms(subject).length === decodeTerms(precedingText).length;
  const resolvedClause = isOnlySubject ? clause.replace(/(?<=\b(?:use|run)) (?:it|this)$/i, ` ${subject}`) : clause;
  const prohibition = USE_PATTERN.exec(resolvedClause) ?? PASSIVE_USE_PATTERN.exec(clause);
  if (prohibition) {
    // "Open files with `a()`, never `b()`" prohibits `b()` for one purpose only.
    const hasPurpose =
      /^never ⟦/.test(clause) &&
      !decodeTerms(clause).every(isDiscouragedCode) &&
      precedingClauses.slice(-2).some((text) => text.split(' ').length > MAX_LABEL_WORD_COUNT);
    // "Use `rg -l` for secrets, never `rg -n`" does the same for a command.
    const hasCommandPurpose = hasPurpose && /⟧ for (?!all|every|package|dep)/.test(precedingClauses.at(-1) ?? '');
    return createChecks(prohibition.groups!, context).filter((check) =>
      check.type === 'command_avoided'
        ? !hasCommandPurpose || PACKAGE_TOOL_PATTERN.test(check.commands[0]!)
        : !hasPurpose,
    );
  }
  return context.isNegative ? [] : parseContrast(clause, precedingClauses, context);
}

/** Parses "use `a`, not `b`", whose first half may be the last of `precedingClauses`. */
function parseContrast(clause: string, precedingClauses: string[], context: ClauseContext): DirectiveCheck[] {
  const previousClause = precedingClauses.at(-1) ?? '';
  const followsRecommendation =
    RECOMMENDATION_PATTERN.test(previousClause) || /^(?:always )?use \S+ for (?:all|package|dep)/i.test(previousClause);
  const elliptical = ELLIPTICAL_PATTERN.exec(clause);
  // Two calls can be contrasted without a verb, unless a long clause before them states a purpose.
  const isCallContrast =
    decodeTerms(clause).every((term) => term.endsWith('()')) &&
    previousClause.split(' ').length <= MAX_LABEL_WORD_COUNT;
  const contrast =
    CONTRAST_PATTERN.exec(isCallContrast && clause.startsWith('⟦') ? `use ${clause}` : clause) ??
    (followsRecommendation ? elliptical : null);
  const { groups } = contrast ?? elliptical ?? TOOL_CONTRAST_PATTERN.exec(clause) ?? {};
  if (!groups) return [];
  const recommendation = groups.recommended ?? previousClause;
  const recommendedCommands = decodeTerms(recommendation).filter(isKnownCommand);
  const checks = createChecks(groups, context);
  // A rule for names contrasts examples.
  const isAboutNames = /\bnam(?:es?|ing)\b/i.test(precedingClauses.join(' '));
  const isCodeContrast =
    (recommendedCommands.length === 0 || groups.style) &&
    !isAboutNames &&
    !decodeTerms(groups.list!).some(isGeneralName);
  if (contrast) return checks.filter(({ type }) => type === 'command_avoided' || isCodeContrast);
  if (/\b(?:if|when|not|never|was|for(?! (?:all|every|package|dep))|CI|Docker\w*|prefer\w*)\b/i.test(recommendation))
    return [];
  const getPackageTool = (command: string) => PACKAGE_TOOL_PATTERN.exec(command)?.[0];
  const recommendedTools = recommendedCommands.flatMap((command) => getPackageTool(command) ?? []);
  const isReplaced = (command: string) => {
    const tool = getPackageTool(command);
    return (
      (tool && recommendedTools.length > 0 && !recommendedTools.includes(tool)) ||
      (groups.verb && command.includes(' '))
    );
  };
  const isReplacedCode =
    /^(?:always )?use |⟦/i.test(recommendation) && decodeTerms(groups.list!).every(isDiscouragedCode);
  return checks.filter((check) =>
    check.type === 'command_avoided' ? check.commands.every(isReplaced) : isReplacedCode,
  );
}

function createChecks(
  { list, verb = '', bare, determiner, module, location = '' }: Record<string, string | undefined>,
  context: ClauseContext,
): DirectiveCheck[] {
  const terms = decodeTerms(list!);
  const isImport = /^import/i.test(verb) || module !== undefined;
  const commands = isImport
    ? []
    : terms.flatMap((term) => parseAvoidedCommand(term, /^(?:run|execute)/i.test(verb)) ?? []);
  if (commands.length > 0) {
    if (location || /^(?:add|introduce|leave|commit|write)/i.test(verb)) return [];
    // "No `docker`" may describe the project. "No `npm`" and "no `git stash`" can only be rules.
    if (determiner && !commands.every((command) => PACKAGE_TOOL_PATTERN.test(command) || /^sudo$| /.test(command)))
      return [];
    const isExact = /bare|plain/i.test(bare ?? '') && commands.every((command) => command.includes(' '));
    return [{ type: 'command_avoided', commands, ...(isExact && { isExact }) }];
  }
  if ((bare && !/^(?:except:?$|console\.|print)/.test(terms[0]!)) || /^(?:run|execute)/i.test(verb)) return [];
  const globs = parseCodeLocation(location, context.scopeDirectory);
  if (!globs) return [];
  // What must not be committed is usually a file, whose name can have the form of a symbol.
  const codeTerms = /^commit/i.test(verb)
    ? terms.filter((term) => /^(?:console\.\w+|debugger|\.only|\.skip)/.test(term))
    : terms;
  // An import that is not of a package may be of a symbol, and then so may the others.
  if (isImport && !terms.every((term) => createImportCheck(term, []))) return [];
  const restrictedGlobs = globs.length === 0 && context.isAboutTests ? TEST_GLOBS : globs;
  return codeTerms.flatMap(
    (term) =>
      (isImport || LIBRARIES.has(term) || /^(?:@[\w-]+\/|node:|next\/)/.test(term)
        ? createImportCheck(term, restrictedGlobs)
        : createTextCheck(term, restrictedGlobs, context.statementTerms)) ?? [],
  );
}
