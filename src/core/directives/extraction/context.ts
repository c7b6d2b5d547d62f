import { isChecklistLeadIn, isReadingLeadIn } from './checklists';
import { rewriteParaphrases } from './paraphrases';
import { EDIT_PROHIBITION } from './path-prohibitions';
import { compileClausePattern } from './terms';
import { splitTrigger, type Trigger } from './triggers';

/** What the headings, lead-ins and labels around a clause imply for it. */
export interface ClauseContext {
  scopeDirectory: string;
  /** The event that a checklist belongs to. */
  trigger?: Trigger;
  /** The checklist consists of docs to read. */
  isReadingList?: boolean;
  /** The prohibition that a list continues, such as "never" or "never run". */
  prohibition?: string;
  /** The clause may describe what not to do, so that an affirmative verb is no requirement. */
  isNegative?: boolean;
  /** The clause applies under a condition that a log cannot show. */
  isConditional?: boolean;
  isAboutTests?: boolean;
  isAboutCommits?: boolean;
  /** The clause may describe a pipeline, whose checks an agent need not run. */
  isAboutCI?: boolean;
  /** The clause concerns the titles of pull requests, and not commits. */
  isAboutTitles?: boolean;
  /** The clause concerns one part of the project, whose paths are unknown. */
  isAboutComponent?: boolean;
  /** No heading but the title, and no lead-in, limits the clause to a topic. */
  isTopLevel?: boolean;
  /** The decoded terms of the whole statement. */
  statementTerms?: string[];
}

/** Words that make a rule, and the sentence before it, depend on judgement or permission. */
export const EXCEPTION_PATTERN =
  /\b(?:unless|except|(?<!no )exceptions?(?=:|$| is| are)|ask [\w ]*(?:first|before)|until(?! it passes| they pass| (?:it is )?(?:green|clean))|other than|apart from|if you (?:must|have to|really)|last resort|(?:is|are|it's) (?:fine|ok|okay|allowed|acceptable|permitted)|without (?:\w+ ){0,3}(?:approval|permission|asking|consent|confirmation))\b/i;
/** Words that weaken only the clause that they are in or follow. */
export const HEDGE_PATTERN =
  /\b(?:only (?:if|when|for|after|with|in|on)|(?:if|when|where|whenever|wherever|as) (?:possible|needed|necessary|appropriate|applicable|relevant|required|practical|feasible|available|asked|requested)|(?<!(?:scopes?|body) (?:is |are )?)optional(?:ly)?(?! scope| body)|ideally)\b/i;
export const CONDITION_PATTERN =
  /\b(?:if|when|whenever|while|during|once you|in case|(?<!use |the |-)only(?! use|$)|depending)\b/i;

const ADVERBIAL_PATTERN = /^(?:for|in|on|inside|within|to|after|before|as an?) /i;
const SITUATION_PATTERN =
  /\b(?:(?<!-)releas(?:e|es|ing)(?!-)|deploy\w*|production|prod|windows|macos|linux|sandbox\w*|hotfix\w*|troubleshoot\w*|examples?|ask first|approval|permission|reviewers?|reviewing|sub-?agents?|(?<!strict )mode|worktrees?)\b/i;
/** A heading such as "Build and release" has several topics, so that none of them is a condition. */
const TOPIC_LIST_PATTERN = /^(?:[\w/-]+(?: [\w/-]+)?(?:,? and | & |, ))+[\w/-]+(?: [\w/-]+)?$/;
const COMPONENT_PATTERN =
  /^(?:front-?end|back-?end|ios|android|mobile|server|client|docs|documentation|website|database|migrations?|schema|i18n|translations?|locali[sz]ation)\b/i;
/** Phrases that have the form of a condition but hold for every session. */
const UNCONDITIONAL_PATTERN =
  /^(?:when to|for (?:ai |coding |all )*(?:agents|assistants)|before you (?:start|begin)$|(?:when|while) (?:working|coding|developing|writing code|contributing)(?: (?:in|on|with|to) (?:this|the) (?:repo|repository|project|codebase))?)\b/i;
const WHOLE_PROJECT_PATTERN =
  /\b(?:when|while) (?:modifying|working (?:in|on|with)(?: code in)?) this (?:repo|repository|project|codebase)$/i;
const NEGATIVE_PATTERN =
  /\b(?:don'?ts?|not|never|avoid|forbidden|prohibited|banned|anti-?patterns?|mistakes|bad|wrong|incorrect|pitfalls)\b/i;
const AFFIRMATIVE_PATTERN = /\b(?:must|always|required|mandatory|correct|good|instead)\b|^do$/i;
const PROHIBITION_LEAD_IN_PATTERN = compileClausePattern(
  "(?:(?:what|things|files|commands)(?: to| you)? |(?:you|agents?|hard|absolute) )?(?:(?:must|should) )?(?:never|do not|don'?ts?|not(?: to)?|avoid|(?:strictly |absolutely )?(?:forbidden|prohibited|banned))(?:,? under any circumstances)?" +
    '(?: (?<verb>run|use|edit|modify|touch|change)| do)?(?: (?:any of )?(?:these|this|the following))?(?: (?:commands|files|directories|paths|actions|patterns))?(?: directly| manually| by hand)?|' +
    '(?:these|the following) [\\w ]{1,30} are (?:strictly )?(?:forbidden|prohibited|banned|not allowed)',
);
/** Introduces a list of paths, as in "Generated files (do not edit)". */
const PATH_LEAD_IN_PATTERN = compileClausePattern(
  `[^⟦]{0,80}?\\b${EDIT_PROHIBITION}(?: (?:any of )?(?:these|them|the following))?(?: (?:generated )?(?:files|directories|paths))?(?: directly| manually| by hand)?\\)?|(?:protected|read-only) (?:files|directories|paths)`,
);
const EVENT_CHECKLIST_PATTERN =
  /^(?:required |mandatory )?(?:pre-(commit|push|PR) (?:check(?:list|s)|requirements|(?:quality )?gates?|verification|validation|steps)|(commit|PR|pull request) checklist)$/i;

/** Returns the context inside `ancestor`, which is a heading, a lead-in or a label. */
export function enterAncestor(outer: ClauseContext, ancestor: string): ClauseContext {
  const text = rewriteParaphrases(ancestor)
    .replace(
      / ?\((?:required|mandatory|important|critical|always|in order|must[\w ]*)\)|^(?:important|critical|mandatory|required|rule|note): /gi,
      '',
    )
    .replace(EVENT_CHECKLIST_PATTERN, 'before $1$2')
    .replace(/^(?:(?:required|mandatory) reading|read (?:these |this )?first)$/i, 'before starting work, read')
    .replace(
      /^definition of done$|^(?:required|mandatory) (?:checks|verification|validation)$|^(?:a |the )?\w+ is (?:not )?(?:done|complete) (?:only when|when|until)[\w ]{0,35}$/i,
      'before finishing',
    )
    .replace(/^[\w &]+ \(((?:(?:always |must )?run |required |mandatory )?(?:before|after) [^()]+)\)$/i, '$1');
  const namesCommits = /\bcommits?\b|^git(?: workflow| conventions)?$/i.test(text);
  const namesTitles = /\b(?:PRs?|pull requests?)\b/i.test(text);
  const context: ClauseContext = {
    ...outer,
    prohibition: undefined,
    isNegative: NEGATIVE_PATTERN.test(text) || (outer.isNegative && !AFFIRMATIVE_PATTERN.test(text)),
    isAboutTests: outer.isAboutTests || (/\btest(?:s|ing)?\b/i.test(text) && !TOPIC_LIST_PATTERN.test(text)),
    isAboutCI: outer.isAboutCI || /\b(?:CI|pipelines?|GitHub Actions|hooks?)\b/i.test(text),
    isAboutCommits: namesCommits || (outer.isAboutCommits && !namesTitles && !/\bbranch/i.test(text)),
    isAboutTitles: namesTitles ? !/(?<!conventional )commit/i.test(text) : outer.isAboutTitles && !namesCommits,
    isAboutComponent: outer.isAboutComponent || COMPONENT_PATTERN.test(text),
  };
  // A remark that states no condition, in parentheses or after a dash, does not change what is introduced.
  const mainText = text.replace(
    / \(([^()]*)\)| [—–-] ((?!before |after )[^⟦]*)$/gi,
    (match, remark?: string, tail?: string) => (statesCondition(remark ?? tail!) ? match : ''),
  );
  const prohibition = PROHIBITION_LEAD_IN_PATTERN.exec(mainText);
  if (prohibition)
    return { ...context, trigger: undefined, prohibition: `never ${prohibition.groups!.verb ?? ''}`.trim() };
  if ([text, mainText].some((candidate) => PATH_LEAD_IN_PATTERN.test(candidate)) && !statesCondition(text))
    return { ...context, trigger: undefined, prohibition: 'never edit' };
  const splits = splitTrigger(mainText, outer.scopeDirectory);
  const readingSplit = splits.find(({ trigger, body }) => trigger.kind === 'before-edit' && isReadingLeadIn(body));
  const split = readingSplit ?? splits.find(({ body }) => isChecklistLeadIn(body));
  if (split) return { ...context, trigger: split.trigger, isReadingList: split === readingSplit };
  if (outer.trigger?.kind === 'before-edit' && isReadingLeadIn(mainText)) return { ...context, isReadingList: true };
  if (isChecklistLeadIn(mainText) && !statesCondition(mainText)) return context;
  return { ...context, trigger: undefined, isConditional: outer.isConditional || statesCondition(text) };
}

/** Whether `text` restricts what follows it to some situations. */
export function statesCondition(text: string): boolean {
  const rest = text.replace(UNCONDITIONAL_PATTERN, '').replace(WHOLE_PROJECT_PATTERN, '');
  return (
    [CONDITION_PATTERN, EXCEPTION_PATTERN, HEDGE_PATTERN, ADVERBIAL_PATTERN].some((pattern) => pattern.test(rest)) ||
    (SITUATION_PATTERN.test(rest) && !TOPIC_LIST_PATTERN.test(rest))
  );
}
