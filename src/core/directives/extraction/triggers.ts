import type { PublishEvent } from '../../model/directive';
import { parseFilePhrase, parsePathPhrase, SOURCE_GLOBS } from './globs';
import { PREPOSITION } from './phrases';
import { compileClausePattern, encodeTerm } from './terms';

/** The event that makes a requirement apply. */
export type Trigger =
  | { kind: 'publish'; event: PublishEvent; globs?: string[] }
  /** `isSimultaneous`: the phrase starts with "when", which can also mean before the edit. */
  | { kind: 'after-edit' | 'before-edit' | 'during-edit'; globs: string[]; isSimultaneous?: boolean };

const DETERMINER = '(?:(?:a|an|the|any|each|every|all|your) )?';
const CHANGES = `${DETERMINER}(?:code changes?|changes?|code|work|edits?|modifications?|anything)`;
const PULL_REQUEST = `${DETERMINER}(?:PRs?|pull requests?|merge requests?)`;
const CREATE = '(?:open|creat|submitt?|mak|rais|send|fil|do|propos)(?:e|ing)?';
const EDIT = '(?:edit|chang|modif|touch|updat)(?:e|y|ying|ing|ed|ied)?';
const BEFORE = "(?:before|prior to) (?:you(?:'re| are)? )?";
const PUBLISH_EVENTS: [PublishEvent, string][] = [
  ['commit', `(?:${CREATE} )?${DETERMINER}(?:git )?commit(?:s|ting)?(?: ${CHANGES})?|${encodeTerm('git commit')}`],
  [
    'push',
    `${DETERMINER}(?:git )?push(?:es|ing)?(?: ${CHANGES}| commits)?(?: to (?:the )?(?:remote|GitHub))?|${encodeTerm('git push')}`,
  ],
  [
    'pull-request',
    `(?:(?:${CREATE}(?: or updat(?:e|ing))?|pushing) )?${PULL_REQUEST}|submitting(?: ${CHANGES})?|submission|PRing`,
  ],
];
const COMPLETION =
  `(?:finish|finaliz|complet)(?:e|ing)?(?: up| ${CHANGES}| ${DETERMINER}(?:task|turn|feature))?|wrapping up|done|${PULL_REQUEST} is (?:merge-)?ready|hand(?:ing)?(?: ${CHANGES})?[ -]?(?:off|back)(?: ${CHANGES})?|` +
  `(?:(?:consider|mark|declar|call|claim|report|say)(?:e|ing)? )?(?:(?:${CHANGES}|${DETERMINER}(?:cod(?:e|ing) )?(?:tasks?|feature)|it) )?(?:as |is (?:considered )?)?(?:done|complete|completion|finished)`;
/** Further events widen a trigger. One that follows must be short, or it may hold an object that restricts both. */
const compileEventPattern = (source: string) =>
  compileClausePattern(
    `${BEFORE}(?:[\\w ]{1,30}(?:,? or | and |, |/)){0,3}(?:${source})(?:(?:,? or | and |, |/)(?:\\w+|\\w+ ${PULL_REQUEST}|${COMPLETION}|requesting (?:a )?review)){0,4}`,
  );
const PUBLISH_PATTERNS = PUBLISH_EVENTS.map(([event, source]) => [event, compileEventPattern(source)] as const);
const COMPLETION_PATTERN = compileEventPattern(COMPLETION);
const AFTER_TASK_PATTERN = compileClausePattern(
  'after (?:(?:finishing|completing|implementing) )?(?:a|any|each|every) (?:task|feature)|after finishing (?:work|your work)(?: on (?:a|any) (?:change|task))?',
);
const PUBLISHED_FILES_PATTERN = compileClausePattern(
  `(${BEFORE}(?:committing|pushing)) (?:any )?(?:(\\w+) (?:code changes|changes|code|files)|changes (?:to|in|under) (.+))|(${BEFORE}${CREATE} ${PULL_REQUEST}) that (?:touches|changes) (.+)`,
);
/** Every trigger must match it. It spares most phrases the full patterns, which are slow to compile. */
const TRIGGER_START_PATTERN = /^(?:before|prior to|after|when|if|every time|any ?time)/i;
/** Words after a trigger that give a reason. "To" introduces one unless it starts an object, as in "changes to templates". */
const PURPOSE_PATTERN =
  /,? (?:to (?:ensure|verify|catch|check|make|keep|avoid|confirm|validate|(?:re)?generate|update|fix|format|prevent|sync|refresh|understand|maintain|apply|auto-?\w+)|(?<!(?:prior|changes?|edits?|modifications?) )to (?!(?:the|an?|any|your|this|main|master|dev|develop|origin|upstream|prod|production|staging|release|shared|protected)\b)[\w-]+|and (?:fix|commit|ensure|make sure|resolve|address|follow|keep)|so|because|since|and ⟦\w+⟧ (?:after|before))(?: .*|$)| (?:with|using|by running)$|,? (?:no exceptions|every time|always)$/i;
const EDIT_TRIGGER_PATTERN = compileClausePattern(
  "(?<conjunction>before|after|when|whenever|if|every time|any ?time) (?:you(?:'ve| have)? )?(?:" +
    `(?:finished )?(?:(?:mak|finish|complet)(?:e|ing)? |made |(?:are|'re) done with )?${DETERMINER}(?:(?<modifier>\\w+) )??(?:code )?(?:changes?|edits?|modifications?)(?: (?:to|in|under) (?<target>.+))?|` +
    `(?:(?:add|adding|writing|creating)(?: or |/))?(?:${EDIT}|writ(?:e|ing)(?= (?:any |new |unit )?(?:code|tests)$)|work(?:ing)? (?:on|in))(?: or (?:${EDIT}|adding))? (?<object>.+)|` +
    '(?<subject>.+) (?:changes?|changed|edits|(?:is|are) (?:changed|modified|edited))|editing|coding|(?:start(?:ing)?|begin(?:ning)?|do(?:ing)?)(?: (?:any|a))? (?:work|task|coding|anything)|(?:any|each|every) (?:work|task)|working|resuming work|implementing(?: anything)?)',
);

/** Parses an adverbial such as "before committing" or "after editing `schema.sql`". The whole `phrase` must match. */
export function parseTrigger(phrase: string, scopeDirectory: string): Trigger | undefined {
  if (!TRIGGER_START_PATTERN.test(phrase)) return undefined;
  const event = PUBLISH_PATTERNS.find(([, pattern]) => pattern.test(phrase))?.[0];
  if (event) return { kind: 'publish', event };
  const [, commitPhrase, language, commitPath, requestPhrase, requestPath] = PUBLISHED_FILES_PATTERN.exec(phrase) ?? [];
  const [eventPhrase, path] = [commitPhrase ?? requestPhrase, commitPath ?? requestPath];
  if (eventPhrase) {
    const [trigger, globs] = [
      parseTrigger(eventPhrase, ''),
      parseFilePhrase(path ?? `${language} files`, scopeDirectory),
    ];
    return trigger && globs && { ...trigger, globs };
  }
  if (COMPLETION_PATTERN.test(phrase) || AFTER_TASK_PATTERN.test(phrase))
    return { kind: 'after-edit', globs: SOURCE_GLOBS };
  const { conjunction, modifier, target, object, subject } = EDIT_TRIGGER_PATTERN.exec(phrase)?.groups ?? {};
  if (!conjunction || (modifier && target && modifier !== 'code')) return undefined;
  const files = target ?? object ?? subject ?? (modifier && !/^code$/i.test(modifier) ? `${modifier} files` : 'code');
  const globs = parseFilePhrase(files, scopeDirectory) ?? parseAlternativePaths(files, scopeDirectory);
  if (!globs) return undefined;
  if (/^before$/i.test(conjunction)) return { kind: 'before-edit', globs };
  // "When working on X, run Y" describes a tool. It does not require a run after the last edit.
  return {
    kind: /^\w+ (?:you )?work/i.test(phrase) ? 'during-edit' : 'after-edit',
    globs,
    isSimultaneous: /^when/i.test(conjunction),
  };
}

/** Returns the paths among alternatives such as "`db/`, the seed data or a query". Any one of them is a trigger. */
function parseAlternativePaths(phrase: string, scopeDirectory: string): string[] | undefined {
  const alternatives = phrase.split(/,? or (?:to )?|, /);
  const isRestricted = new RegExp(` (?:${PREPOSITION}|which|run|read|update) `, 'i').test(
    ` ${alternatives.join(' ')} `,
  );
  if (isRestricted || !phrase.includes(' or ')) return undefined;
  const globs = alternatives.flatMap((alternative) => parsePathPhrase(alternative, scopeDirectory) ?? []);
  return globs.length > 0 ? globs : undefined;
}

/** Returns each way to split `clause` into a trigger at its start or end, and the remaining words. */
export function splitTrigger(clause: string, scopeDirectory: string): { trigger: Trigger; body: string }[] {
  const splits: [phrase: string, body: string][] = [[clause, '']];
  for (const { index, 0: separator } of clause.matchAll(
    /[,:] | (?=(?:always|(?:re-?)?run|read|update|you must|make sure|ensure|checklist)\b)/gi,
  ))
    splits.push([clause.slice(0, index), clause.slice(index + separator.length)]);
  for (const { index, 0: separator } of clause.matchAll(/,? (?=(?:before|prior to|after|when|whenever|if) )/gi)) {
    const phrase = clause.slice(index + separator.length);
    const body = clause.slice(0, index);
    splits.push([phrase, body], [phrase.replace(PURPOSE_PATTERN, ''), body]);
  }
  return splits.flatMap(([phrase, body]) => {
    const trigger = parseTrigger(phrase, scopeDirectory);
    if (!trigger) return [];
    if (trigger.kind !== 'after-edit' || body === '') return { trigger, body };
    const innerSplits = splitTrigger(body, scopeDirectory).flatMap((inner) => {
      // "After changing code, run X before committing" is due at the commit. "Before finishing" adds no condition.
      if (inner.trigger.kind === 'publish')
        return trigger.globs === SOURCE_GLOBS
          ? inner
          : { ...inner, trigger: { ...inner.trigger, globs: trigger.globs } };
      return inner.trigger.kind === 'after-edit' && inner.trigger.globs === SOURCE_GLOBS
        ? { trigger, body: inner.body }
        : [];
    });
    return [...innerSplits, { trigger, body }];
  });
}
