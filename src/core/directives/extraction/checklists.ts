import { MODAL } from './phrases';
import { compileClausePattern, TERM_LIST } from './terms';

/** In a checklist, these words limit an entry to some changes or make it one of several options. */
export const QUALIFIER_PATTERN =
  /\b(?:(?<!checks? |tests |scan )for|after|affected|relevant|appropriate|applicable|matching|specific|single|one of|at least|alternatively|or|either|recommended|changes|changed|touched|automatically)\b/i;
const NON_BINDING_PATTERN =
  /\b(?:not|never|no need|skip|can|may|might|could|consider|try|prefer\w*|if|when|only|needs?|e\.g|such as|like|hooks?|(?<!checks |same \w+ )CI (?:runs|will))\b/i;

const CHECK_VERB =
  '(?:(?:re-?)?run|execute|do|complete|ensure|verify|fix|validate|format|lint|test|scan|make sure|check|type-?check|(?:re)?build|(?:re)?generate|pass|confirm)';
const CHECKLIST_NOUNS =
  '(?:(?:all|of|these|this|the|following|full|both|two|three|four|five|quality|validation|verification|required|mandatory|local|commands?|checks?|steps|gates?|checklist|workflow|must|should|pass(?:es)?|be|green|clean|run|in order|locally|(?:from|in|at)(?: the)? (?:repo(?:sitory)? |project )?root|code|testing|tests|lint(?:er|ing)?|and|&|pipeline|suite|build|type ?check(?:s|ing)?|format(?:ter|ting)?|/),? ?)*';
const NOUN_LEAD_IN_PATTERN = compileClausePattern(`(?:(?:always|you|must|should) ?)*${CHECKLIST_NOUNS}`);
const IMPERATIVE_LEAD_IN_PATTERN = compileClausePattern(`${MODAL}${CHECK_VERB}(?:[ ,/][^⟦]{1,140})?`);

/** Whether `text` is an unqualified order to run checks that it does not name, such as "run all of these". */
export function isChecklistLeadIn(text: string): boolean {
  if (NOUN_LEAD_IN_PATTERN.test(text)) return true;
  const rest = text.replace(
    /\b(?:your|the|all) changes\b|\bneed to\b| for (?:both|all) \w+|,? and only (?:commit|push) (?:when|if|once) .*/gi,
    '',
  );
  return IMPERATIVE_LEAD_IN_PATTERN.test(text) && !QUALIFIER_PATTERN.test(rest) && !NON_BINDING_PATTERN.test(rest);
}

const READING_LEAD_IN_PATTERN = compileClausePattern(
  `(?:at (?:a )?minimum,? )?${MODAL}read(?: (?:all|of|these|the|following|both|files|docs|documents|first|in order|in this order))*`,
);

/** Whether `text` is an unqualified order to read docs that it does not name. */
export const isReadingLeadIn = (text: string): boolean => READING_LEAD_IN_PATTERN.test(text);

/** Whether `label` names the kind of a check, as in "Lint: `make lint`". */
export const isCheckLabel = (label: string): boolean =>
  /\b(?:format|lint|test|type|check|build|verif|valid|compil|warning)/i.test(label) &&
  !QUALIFIER_PATTERN.test(label) &&
  !NON_BINDING_PATTERN.test(label);

const DESCRIBED_ENTRY_PATTERN = compileClausePattern(
  `(?<label>[^⟦()]{1,70}?) (?:\\((?:run )?(?<remark>${TERM_LIST})\\)|(?:with|via|using) (?<list>${TERM_LIST}))`,
);

/** Reduces a checklist entry such as "All tests pass (`make test`)" to its commands. Other text is returned as it is. */
export function simplifyChecklistEntry(text: string): string {
  const { label, remark, list } = DESCRIBED_ENTRY_PATTERN.exec(text)?.groups ?? {};
  const isCheck = label && isCheckLabel(label) && !/\b(?:add|write|update|new|before|automatic)/i.test(label);
  return isCheck ? (remark ?? list)! : text;
}
