import { isKnown } from '../../shell/runtime/values';
import { createWildcardMatcher } from '../../util/wildcard';
import { parseCommandForm, unwrapLauncher, type CommandForm, type CommandPattern } from './command-form';
import { isPermittedVariant } from './permitted-variants';

/** `possible`: the log does not determine whether it matches. */
export type MatchLevel = 'none' | 'possible' | 'certain';

/** An invocation, and the commands that it runs through launchers such as `npx`. */
export interface ParsedInvocation {
  args: string[];
  form: CommandForm;
  launchedCommands: { form: CommandForm; isEnvironment: boolean }[];
}

const MAX_LAUNCHER_DEPTH = 3;
/** With one of these options, a program does not do its work. */
const INFORMATIONAL_OPTIONS = ['--help', '--version', '--dry-run'];
const SYSTEM_PROGRAM_PATTERN = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/[^/]+$/;

export function parseInvocation(args: string[]): ParsedInvocation {
  const form = parseCommandForm(args);
  const launchedCommands: ParsedInvocation['launchedCommands'] = [];
  let launched = unwrapLauncher(args, form);
  while (launched && launchedCommands.length < MAX_LAUNCHER_DEPTH) {
    const launchedForm = parseCommandForm(launched.args);
    const isEnvironment = launched.isEnvironment || launchedCommands.some((command) => command.isEnvironment);
    launchedCommands.push({ form: launchedForm, isEnvironment });
    launched = unwrapLauncher(launched.args, launchedForm);
  }
  return { args, form, launchedCommands };
}

export function selectBestMatch(levels: MatchLevel[]): MatchLevel {
  return levels.includes('certain') ? 'certain' : levels.includes('possible') ? 'possible' : 'none';
}

/** Matches a forbidden command. A spelling that may be the recommended alternative is never a certain match. */
export function matchAvoidedCommand(
  pattern: CommandPattern,
  invocation: ParsedInvocation,
  isExact = false,
): MatchLevel {
  const { form, launchedCommands } = invocation;
  if (!isKnown(form.program)) return 'possible';
  const level = matchForm(pattern, form, isExact);
  if (level === 'certain') {
    if (pattern.hasSeparator && !form.hasSeparator) return 'none';
    return pattern.isPartial || !isSameExecutable(pattern, form) || isPermittedVariant(pattern, form)
      ? 'possible'
      : level;
  }
  const launchedLevels = launchedCommands.map(({ form: launchedForm, isEnvironment }): MatchLevel => {
    const launchedLevel = isEnvironment ? 'none' : matchForm(pattern, launchedForm, isExact);
    return launchedLevel === 'certain' && launchedForm.program !== 'pip' ? 'possible' : launchedLevel;
  });
  return selectBestMatch([level, ...launchedLevels]);
}

/** A project's `bin/rails` or `.venv/bin/python` is often the recommended alternative to the program on the PATH. */
function isSameExecutable({ programPath: expectedPath }: CommandForm, { programPath }: CommandForm): boolean {
  if (expectedPath === undefined) return programPath === undefined || SYSTEM_PROGRAM_PATTERN.test(programPath);
  return programPath !== undefined && `/${programPath}`.endsWith(expectedPath.replace(/^(\.?\/)?/, '/'));
}

export function matchRequiredCommand(pattern: CommandPattern, invocation: ParsedInvocation): MatchLevel {
  const forms = [invocation.form, ...invocation.launchedCommands.map(({ form }) => form)];
  return selectBestMatch(forms.map((form) => matchForm(pattern, form, false)));
}

function matchForm(pattern: CommandPattern, form: CommandForm, isExact: boolean): MatchLevel {
  if (pattern.program !== form.program) return 'none';
  if (INFORMATIONAL_OPTIONS.some((option) => form.options.has(option) && !pattern.options.has(option))) return 'none';
  if (form.operands.length === 0 && form.options.size === 1 && /^-[vV]$/.test([...form.options].join())) return 'none';
  const isAnyScript = form.hasRunSubcommand && pattern.operands.join() === 'run';
  for (const [index, expected] of isAnyScript ? [] : pattern.operands.entries()) {
    const operand = form.operands[index];
    if (operand !== undefined && !isKnown(operand)) return 'possible';
    const isMatch = expected.includes('*') ? createWildcardMatcher(expected)(operand ?? '') : operand === expected;
    if (!isMatch) return 'none';
  }
  if (!pattern.options.isSubsetOf(form.options)) return 'none';
  if (!isExact) return 'certain';
  if (form.operands.length > pattern.operands.length) return 'none';
  return form.options.size > pattern.options.size ? 'possible' : 'certain';
}
