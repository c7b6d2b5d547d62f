import { encodeConstructNames } from './constructs';
import { NEGATION, PREPOSITION } from './phrases';
import { decodeTerms, encodeTerm, TERM, TERM_LIST } from './terms';

const EVENT =
  '(?:commit|push|commit or push|(?:open|create|submit) an? (?:PR|pull request)|finish|(?:claim|mark|call|consider|declare|report) [\\w ]{0,20}(?:done|complete))(?: (?:code|changes))?';

const CHECK_NOUN =
  '(?:the |all )?(?:full )?(?:tests|test suite|lint(?:ers?|ing)?|formatter|type ?check(?:er)?|checks|build)';
const GENERATED_NOUN = '(?:(?:auto-?)?generated \\w+(?: files)?|lock ?files?|build (?:output|artifacts))';
const COMMAND_NOUN =
  '(?:(?:destructive|dangerous|interactive|long-running) (?:git )?(?:commands|operations)|dev(?:elopment)? servers?)';
/** A class of code or commands, without an adjective that takes judgement. */
const CONSTRUCT_NOUN = `(?:(?:(?!(?:un\\w+ary|excessive|redundant|complex|long|large|${PREPOSITION}) )[\\w-]+ ){0,2}[\\w-]+s|${TERM})`;
const LOCK_FILES = ['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'go.sum'].map(encodeTerm).join(', ');
const EXAMPLES = `(?: \\((?:e\\.g\\.,? )?(${TERM_LIST})(?:,? etc\\.?| for example)?\\)|,? (?:like|such as) (${TERM_LIST}))`;

/** Pairs of a wording and its equivalent in the forms that the grammar parses. */
const PARAPHRASES: [pattern: string, replacement: string][] = [
  [` \\((or ${TERM})\\)`, ' $1'],
  // A parenthesis or an example that spells out the noun before it, as in "run the linter (`make vet`)".
  [`(?<=\\b(?:run|and) |⟧, )${CHECK_NOUN} \\((${TERM_LIST})\\)`, '$1'],
  [`(?<=\\b(?:edit|modify|touch) )(?:the |any )?${GENERATED_NOUN}${EXAMPLES}`, '$1$2'],
  [`(?<=\\b${NEGATION} )(?:run|use|start) (?:the |a |any )?${COMMAND_NOUN}${EXAMPLES}`, 'run $1$2'],
  [
    `^(?:(?:ensure|make sure) (?:that )?)?${CHECK_NOUN} (?:must |should )?pass(?:es)?( before [\\w ]+)? \\((${TERM_LIST})\\)`,
    'run $2$1',
  ],
  [`^(?:all )?code (?:must|should) be (?:formatted|linted|checked) (?:with|using) (?=⟦)`, 'run '],
  [
    `(?<=\\b(?:run|execute) )(?:the |all )(?:(?!relevant|affected|appropriate)[\\w-]+,? ){1,7}(?:commands?|checks?|script|suite) \\((${TERM_LIST})\\)`,
    '$1',
  ],
  [`^no (?:history (?:modification|rewriting)|${COMMAND_NOUN}): (?=⟦)`, 'never run '],
  [`^[\\w -]{1,40} \\((${TERM_LIST})\\)(?= (?:is|are) (?:auto-?)?generated)`, '$1'],
  [`\\brun( before [\\w ]{1,30}?) (?:via|with|using) (${TERM_LIST})$`, 'run $2$1'],
  [`(?<=\\b(?:hand-|manually )edit )(?:an?|the|any) (?:(?!${PREPOSITION} )[\\w-]+ ){1,4}\\((${TERM_LIST})\\)`, '$1'],
  ['\\bfiles ending (?:in|with) (?=⟦)', ''],
  [`^((?:files|everything) (?:in|under) ${TERM_LIST}) (?:is|are) read-only$`, 'never edit $1'],
  [`^remove (?:all |any )?(${TERM_LIST})(?: statements| calls)? before (?:you )?commit(?:ting)?$`, 'never commit $1'],
  [`^use (?:the |a )?(?:[\\w-]+ ){0,2}logg(?:er|ing),? (?:instead of|not|never) (?=⟦)`, 'never use '],
  [
    "\\b(?:when|once) (?:you(?:'re| are) )?(?:done|finished)(?: (?:making|with) (?:your |the )?changes)?(?=[,:]|(?<!when done)$)",
    'before finishing',
  ],
  ['^to (?:validate|verify|check|ensure|confirm|catch|keep) [\\w ]{1,40}?,? (?=(?:before|after) )', ''],
  ['\\b(?:right|immediately|just) (?=(?:before|after) )', ''],
  ['\\bat the end of (?:any|each|every|a|the|your) (?:task|change|work|session)\\b', 'before finishing'],
  ['\\bat the (?:start|beginning) of (?:any|each|every) (?:session|task|conversation)\\b', 'before starting work'],
  [
    '\\bbefore (an?|any|each|every|the) (PR|pull request) is (?:opened|created|submitted)(?: or updated)?',
    'before $1 $2',
  ],
  ['\\b(?:strictly|absolutely) (?=no |never )', ''],
  ['(?<=[–—-] )(?:mandatory|required) pre-(commit|push) (?:check|gate)$', 'run before $1'],
  ['"(done)"', '$1'],
  [`^${NEGATION} (?:say|claim|report) done until$`, 'before finishing'],
  [`\\[((?:[\\w-]+ ){0,3}${NEGATION} edit)\\]`, '($1)'],
  [' on (?:the |all )?(?:changed|modified|edited|staged) (?:\\w+ )?files\\b', ''],
  [`^run (?:the )?\\w+( (?:before|after) [\\w ]+?) \\((${TERM_LIST})\\)$`, 'run $2$1'],
  [`(?<=\\b(?:no|avoid|${NEGATION} (?:use|add|write|call)) )${CONSTRUCT_NOUN}${EXAMPLES}`, '$1$2'],
  ['(?<=\\b(?:edit|modify) )(?:the |any )?lock ?files?(?= (?:manually|by hand|directly)|$)', LOCK_FILES],
  [`,? except in (?=(?:tests|test files|${TERM_LIST})$)`, ' outside '],
  [
    `^(?:always )?rebase (?:on|onto) (?:the )?(?:latest )?(?:${TERM}|main|master)(?= before )`,
    `run ${encodeTerm('git rebase')} or ${encodeTerm('git pull --rebase')}`,
  ],
  [
    `^(?:always )?(?:format|lint|check|test)(?: and \\w+)? (.{1,30}?)(?: with \\S+)? after (?:\\w+ or )?(?:editing|changing|modifying) (?:them|it)(?=: ⟦|$)`,
    'after editing $1',
  ],
  ['\\b(before (?:you )?)(?:try(?:ing)? to commit|check(?:ing)? in code)\\b', '$1commit'],
  [
    `(?<=\\b(?:use|and) )(?:the )?(${TERM})(?: (?:utility|helper|function|hook|wrapper))?(?: from ${TERM})?(?= instead of )`,
    '$1',
  ],
  [`hooks \\((${TERM})\\)`, 'hooks with $1'],
  [
    `\\b${NEGATION} (${EVENT}) without (?:first )?(?:running|passing) (${TERM_LIST})(?: first)?`,
    'before you $1, run $2',
  ],
  [
    `\\b${NEGATION} (${EVENT}) (?:until|unless) (${TERM_LIST}) (?:pass(?:es)?|succeeds?|is (?:green|clean))`,
    'before you $1, run $2',
  ],
  [`\\b${NEGATION} (?:skip|forget) (?:running )?(${TERM_LIST})(?= (?:before|after) )`, 'run $1'],
  [
    `^(?:any )?(?:changes?|edits?) (?:to|in|under) (${TERM_LIST}) (?:requires?|needs?|must be followed by) (?:(?:re-?)?running )?(?=⟦)`,
    'after changing $1, run ',
  ],
  [
    `^(?:any )?changes? to (${TERM_LIST}) (?:must (?:also )?(?:update|be reflected in)|requires? updating) `,
    'after changing $1, update ',
  ],
  [`^(?:edit|change|modify) (${TERM_LIST})(?: files)?,? (?:and )?then (?=(?:re-?)?run )`, 'after changing $1, '],
];
const COMPILED_PARAPHRASES = PARAPHRASES.map(
  ([source, replacement]) => [new RegExp(source, 'gi'), replacement] as const,
);

const OPTION = `⟦${Buffer.from('-').toString('hex')}[0-9a-f]*⟧`;
const COMMAND_OPTION_PATTERN = new RegExp(
  `(${NEGATION}) (?:run |use )?(${TERM}|push) with (?:the )?(${OPTION}(?:(?:,? or|,) ${OPTION})*)(?: flag)?`,
  'gi',
);

/** Rewrites the wordings in the sentence `text` that have a simpler equivalent. */
export const rewriteParaphrases = (text: string): string =>
  COMPILED_PARAPHRASES.reduce(
    (result, [pattern, replacement]) => result.replace(pattern, replacement),
    encodeConstructNames(joinOptions(text)),
  );

/** Rewrites "never run `a` with `-b`" as "never run `a -b`". */
const joinOptions = (text: string) =>
  text.replace(COMMAND_OPTION_PATTERN, (_, negation: string, object: string, options: string) => {
    const command = decodeTerms(object)[0] ?? 'git push';
    const commands = decodeTerms(options).map((option) => encodeTerm(`${command} ${option}`));
    return `${negation} run ${commands.join(' or ')}`;
  });
