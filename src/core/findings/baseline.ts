import { readText, writeFileAtomically } from '../fs/files';
import { RULE_IDS, type RuleId } from '../model/rule-ids';
import { UserError } from '../util/errors';
import { asObject, asStrings } from '../util/json';
import { parseJsonc } from '../util/jsonc';
import { getFindingId, type RuleResult } from './rules/rule';

export const BASELINE_PATH = '.dogear-baseline.json';
/** The rules that `check` had in version 0.1.0, whose baselines have no `rules` list. */
const INITIAL_RULE_IDS: RuleId[] = [
  'router-gap',
  'unreachable',
  'no-index',
  'broken-link',
  'no-entry-point',
  'oversized-context',
];

/** A directory finding has one key per doc, so that a new orphan doc in a baselined directory still fails the check. */
export function getBaselineKeys(finding: RuleResult): string[] {
  return (finding.coveredFindings ?? [finding]).map(getFindingId);
}

export interface Baseline {
  keys: Set<string>;
  /** The rules that existed when the baseline was written. Findings of other rules do not fail the check. */
  rules: ReadonlySet<string>;
}

/** Returns undefined if `file` does not exist. */
export function readBaseline(file: string): Baseline | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  const { findings, rules } = asObject(parseJsonc(text, file));
  if (!Array.isArray(findings)) throw new UserError(`${file} is not a baseline: expected a "findings" array.`);
  return {
    keys: new Set(asStrings(findings).map((key) => key.normalize('NFC'))),
    rules: new Set([...INITIAL_RULE_IDS, ...asStrings(rules)]),
  };
}

export function writeBaseline(file: string, keys: string[]): void {
  writeFileAtomically(
    file,
    `${JSON.stringify({ findings: [...new Set(keys)].sort(), rules: RULE_IDS.toSorted() }, null, 2)}\n`,
  );
}
