import type { DirectiveCheck } from '../../model/directive';
import { parseRequiredCommands, parseWorkingDirectory } from './commands';
import type { ClauseContext } from './context';
import { parsePathPhrase, resolvePath, SOURCE_GLOBS } from './globs';
import { MODAL } from './phrases';
import { compileClausePattern, decodeTerms, TERM, TERM_LIST } from './terms';
import { splitTrigger, type Trigger } from './triggers';

const RUN_TAIL =
  '(?: (?:locally|completely|until (?:it passes|they pass)|on the (?:current|whole) tree|automatically|first|once|again|in order|successfully|yourself|immediately|at least once|as (?:a|the) (?:final|last) (?:check|step)|(?:from|at|in) (?:the )?(?:repo(?:sitory)? |project |workspace )?root|(?:from|in) ⟦\\w+⟧))*' +
  `(?:,? (?:to|and ${TERM} any|and (?:fix|commit|ensure|make sure|resolve|address|confirm|verify|keep|include|review|check|stage|run)|and (?:the|all|any)|so|which|because|(?:next to|along with|in addition to|plus)(?!.* (?:if|when|for) )) .*)?`;
const RUN_PATTERN = compileClausePattern(
  `${MODAL}(?:use|(?<verb>(?:re-?)?run|execute)(?: both| the full| at least| (?:the |all )?(?:\\w+ ){1,3}(?:with|via|using))?|(?:format|lint|test|verify|validate|check|type-?check|(?:re)?build|regenerate)(?: [\\w ]{1,30})? (?:with|via|using|by running)) (?<list>${TERM_LIST})${RUN_TAIL}`,
);
const PASS_PATTERN = compileClausePattern(
  `${MODAL}(?:(?:ensure|make sure|verify|confirm) (?:that )?)?(?<list>${TERM_LIST}) (?:(?:must|should) (?:all |both )?(?:pass|succeed|be run|(?:be|stay) (?:clean|green))|(?:all |both )?pass(?:es)?|succeeds?|clean|green|(?:is|are) (?:clean|green|required|mandatory))(?: cleanly| with(?:out| no| zero) \\w+)?${RUN_TAIL}`,
);
const MUST_PASS_PATTERN = compileClausePattern(
  `(?:all |every )?(?:code|changes?|code changes) (?:must|should) pass (?<list>${TERM_LIST})${RUN_TAIL}`,
);
/** A check that must pass, without an event. It is due when the work ends. */
const INVARIANT_PATTERN = compileClausePattern(
  `${TERM_LIST} (?:must (?:all |both )?(?:pass|(?:be|stay) (?:clean|green))(?: cleanly| with(?:out| no| zero) \\w+)?|clean|green)|(?:all |every )?(?:code|changes?|code changes) must pass ${TERM_LIST}`,
);
const PUBLISHED_SUBJECT_PATTERN = compileClausePattern(`((?:all|every|each) commits?) must pass (${TERM_LIST})`);
const BARE_LIST_PATTERN = compileClausePattern(`(?<list>${TERM_LIST})${RUN_TAIL}`);
const READ_PATTERN = compileClausePattern(
  `${MODAL}(?:read|consult|review)(?: first| and follow| and understand)? (?:the )?(?:(?:[\\w-]+ ){1,3}(?:in|at) )?(?<list>${TERM_LIST})(?: files?)?(?: first| in full| carefully| fully| completely)*(?: (?:for|to) .*)?`,
);
const READ_FIRST_PATTERN = compileClausePattern(`${MODAL}read ${TERM_LIST} first`);
const UPDATE_PATTERN = compileClausePattern(
  `${MODAL}update (?<object>.+?)(?: too| as well| accordingly| to match| in the same (?:commit|change|PR))?`,
);
const ALTERNATIVE_PATTERN = new RegExp(`(?: or |/) ?${TERM}`);

/** Parses `clause` as a requirement. Its trigger is in `clause` or, for an entry of a checklist, in `context`. */
export function parseRequirement(clause: string, context: ClauseContext): DirectiveCheck[] {
  const splits = splitTrigger(clause, context.scopeDirectory);
  // "All commits must pass `make vet`" has its trigger in its subject.
  const [, subject, commands] = PUBLISHED_SUBJECT_PATTERN.exec(clause) ?? [];
  if (subject) splits.push(...splitTrigger(`run ${commands} before ${subject}`, context.scopeDirectory));
  if (context.isTopLevel && READ_FIRST_PATTERN.test(clause))
    splits.push({ trigger: { kind: 'before-edit', globs: SOURCE_GLOBS }, body: clause });
  if (context.trigger)
    splits.push({ trigger: context.trigger, body: context.isReadingList ? `read ${clause}` : clause });
  else if (!context.isAboutCI && INVARIANT_PATTERN.test(clause))
    splits.push({ trigger: { kind: 'after-edit', globs: SOURCE_GLOBS }, body: clause });
  for (const { trigger, body } of splits) {
    if (context.isAboutComponent && (trigger.globs ?? SOURCE_GLOBS) === SOURCE_GLOBS) continue;
    const checks = [
      ...parseRequiredRun(body, trigger, context.scopeDirectory),
      ...parseRequiredRead(body, trigger, context.scopeDirectory),
      ...parseRequiredUpdate(body, trigger, context.scopeDirectory),
    ];
    if (checks.length > 0) return checks;
  }
  return [];
}

function parseRequiredRun(body: string, trigger: Trigger, scopeDirectory: string): DirectiveCheck[] {
  const { list, verb } =
    (RUN_PATTERN.exec(body) ?? PASS_PATTERN.exec(body) ?? MUST_PASS_PATTERN.exec(body) ?? BARE_LIST_PATTERN.exec(body))
      ?.groups ?? {};
  if (!list || trigger.kind === 'before-edit' || trigger.kind === 'during-edit') return [];
  return splitConjunctions(list).flatMap((group) => {
    const terms = decodeTerms(group);
    const commands = terms.flatMap((term) => parseRequiredCommands(term, verb !== undefined));
    // An alternative that cannot be observed may be the one that was used.
    if (commands.length < terms.length) return [];
    const directory = parseWorkingDirectory(terms[0]!);
    const isForAllCode = (trigger.globs ?? SOURCE_GLOBS) === SOURCE_GLOBS;
    const globs =
      directory && isForAllCode
        ? SOURCE_GLOBS.map((glob) => resolvePath(`${directory}/${glob}`, scopeDirectory))
        : trigger.globs;
    return (terms.length > 1 ? [commands] : commands.map((command) => [command])).map((commands): DirectiveCheck =>
      trigger.kind === 'publish'
        ? {
            type: 'command_before_commit',
            commands,
            ...(trigger.event !== 'commit' && { before: trigger.event }),
            ...(globs && { globs }),
          }
        : { type: 'command_after_edit', globs: globs!, commands },
    );
  });
}

/** Splits a list of terms into groups of alternatives. A comma has the meaning of the conjunction that ends the list. */
const splitConjunctions = (list: string) =>
  ALTERNATIVE_PATTERN.test(list) ? list.split(/ (?:and|then) /) : list.match(new RegExp(TERM, 'g'))!;

function parseRequiredRead(body: string, trigger: Trigger, scopeDirectory: string): DirectiveCheck[] {
  const list = READ_PATTERN.exec(body)?.groups!.list;
  if (!list || ALTERNATIVE_PATTERN.test(list) || trigger.kind === 'publish') return [];
  const isDueFirst = trigger.kind === 'before-edit' || (trigger.isSimultaneous && trigger.globs !== SOURCE_GLOBS);
  if (!isDueFirst && !/\bfirst\b/i.test(body)) return [];
  return decodeTerms(list)
    .map((term) => term.replace(/^(?:@|\.\/)+/, ''))
    .filter((path) => /^(?!\/|\.\.|node_modules)[\w./-]+\.(?:mdx?|mdc|rst)$|^docs?\/(?:[\w-]+\/)+$/.test(path))
    .map((path) => ({ type: 'doc_before_edit', globs: trigger.globs, doc: resolvePath(path, scopeDirectory) }));
}

function parseRequiredUpdate(body: string, trigger: Trigger, scopeDirectory: string): DirectiveCheck[] {
  const object = UPDATE_PATTERN.exec(body)?.groups!.object;
  // Whether a change to any source file is worth documenting takes judgement.
  if (!object || trigger.kind !== 'after-edit' || trigger.globs.some((glob) => glob.startsWith('**/'))) return [];
  const globs = parsePathPhrase(object, scopeDirectory);
  if (!globs) return [];
  const companions = ALTERNATIVE_PATTERN.test(object) ? [globs] : globs.map((glob) => [glob]);
  return companions.map((companionGlobs) => ({ type: 'edited_together', globs: trigger.globs, companionGlobs }));
}
