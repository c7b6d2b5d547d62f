import type { Directive } from '../model/directive';
import { parseDirectiveList } from './directive-config';
import { join } from 'node:path';
import { readText } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { isRuleId, type RuleId } from '../model/rule-ids';
import { EXTERNAL_SYMLINK_REASON, UserError, type SkippedInput } from '../util/errors';
import { asObject, asStrings, isObject, type JsonObject } from '../util/json';
import { editJsonc, parseJsonc } from '../util/jsonc';

export const TEAM_CONFIG_PATH = '.dogear.json';
const CONFIG_KEYS = ['$schema', 'rules', 'contextBudgetTokens', 'directives', 'disabledDirectives'];
const DEFAULT_CONTEXT_BUDGET_TOKENS = 10_000;

/** `off` disables a rule. `ignore` lists globs of the paths for which it reports nothing. */
export type RuleSetting = 'off' | { ignore: string[] };

/** The committed `.dogear.json` of a project. */
export interface TeamConfig {
  rules: Partial<Record<RuleId, RuleSetting>>;
  directives: Directive[];
  /** The ids of the directives that are not checked. */
  disabledDirectives: string[];
  /** The number of tokens that the project's files may add to every session of a client. */
  contextBudgetTokens: number;
}

/** Reads the config of the project at `root`. Each part that cannot be used is omitted and added to `skipped`. */
export function readTeamConfig(root: string, skipped: SkippedInput[]): TeamConfig {
  const reportProblem = (reason: string) => void skipped.push({ file: TEAM_CONFIG_PATH, line: null, reason });
  let config: JsonObject = {};
  try {
    if (isContainedPath(root, TEAM_CONFIG_PATH)) config = parseConfigObject(readText(join(root, TEAM_CONFIG_PATH)));
    else reportProblem(EXTERNAL_SYMLINK_REASON);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    reportProblem(error.message.replace(`${TEAM_CONFIG_PATH} `, 'the file ').replace(/\.$/, ''));
  }
  for (const key of Object.keys(config)) if (!CONFIG_KEYS.includes(key)) reportProblem(`"${key}" is not a setting`);
  const disabledDirectives = asStrings(config.disabledDirectives);
  if (disabledDirectives.length !== ((config.disabledDirectives ?? []) as unknown[]).length)
    reportProblem('"disabledDirectives" must be an array of directive ids');
  return {
    directives: parseDirectiveList(config.directives ?? [], reportProblem),
    disabledDirectives,
    contextBudgetTokens: parseContextBudget(config.contextBudgetTokens, reportProblem),
    rules: parseRuleSettings(config.rules ?? {}, reportProblem),
  };
}

/** Returns the config `text` with `rule` turned off or, if `path` is given, with `path` in the rule's `ignore` list. */
export function suppressRule(text: string | undefined, rule: RuleId, path?: string): string {
  const setting = asObject(parseConfigObject(text).rules)[rule];
  const baseText = text?.trim() ? text : '{}\n';
  if (path === undefined) return editJsonc(baseText, ['rules', rule], 'off');
  const glob = path.replace(/[*?[\]{}]/g, '\\$&');
  const { ignore } = asObject(setting);
  return Array.isArray(ignore)
    ? editJsonc(baseText, ['rules', rule, 'ignore', -1], glob)
    : editJsonc(baseText, ['rules', rule], { ignore: [...asStrings([ignore]), glob] });
}

export function parseConfigObject(text = ''): JsonObject {
  const config = parseJsonc(text, TEAM_CONFIG_PATH) ?? {};
  if (!isObject(config)) throw new UserError(`${TEAM_CONFIG_PATH} must contain a JSON object.`);
  return config;
}

function parseContextBudget(value: unknown, reportProblem: (reason: string) => void): number {
  if (typeof value === 'number' && Number.isInteger(value) && value > 0) return value;
  if (value !== undefined) reportProblem('"contextBudgetTokens" must be a positive integer');
  return DEFAULT_CONTEXT_BUDGET_TOKENS;
}

function parseRuleSettings(value: unknown, reportProblem: (reason: string) => void): TeamConfig['rules'] {
  if (!isObject(value)) reportProblem('"rules" must be an object keyed by rule id');
  const rules: TeamConfig['rules'] = {};
  for (const [id, setting] of Object.entries(asObject(value))) {
    const globs = [asObject(setting).ignore].flat();
    if (!isRuleId(id)) reportProblem(`"${id}" in "rules" is not a rule id`);
    else if (setting === 'off') rules[id] = setting;
    else if (globs.every((glob) => typeof glob === 'string')) rules[id] = { ignore: globs };
    else if (setting !== 'on') reportProblem(`"rules.${id}" must be "off", "on" or { "ignore": [globs] }`);
  }
  return rules;
}
