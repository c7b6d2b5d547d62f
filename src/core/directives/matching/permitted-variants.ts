import type { CommandForm } from './command-form';

type VariantTest = (form: CommandForm) => boolean;

const hasSubcommand =
  (pattern: RegExp): VariantTest =>
  ({ operands }) =>
    pattern.test(operands[1] ?? '');
const hasOption = ({ options }: CommandForm, pattern: RegExp) => options.values().some((name) => pattern.test(name));
const listsRefs: VariantTest = (form) =>
  form.operands.length === 1 || hasOption(form, /^(-l|--(list|contains|merged|no-merged|points-at))$/);

/** By forbidden command, a test for the longer commands that only read, or that lack the forbidden effect. */
const VARIANT_TESTS = new Map<string, VariantTest>([
  ['git stash', hasSubcommand(/^(list|show)$/)],
  ['git worktree', hasSubcommand(/^list$/)],
  ['git submodule', hasSubcommand(/^(status|summary|)$/)],
  ['git remote', hasSubcommand(/^(show|get-url|)$/)],
  ['git branch', listsRefs],
  ['git tag', listsRefs],
  ['git config', (form) => !hasOption(form, /^--unset/) && (form.operands.length <= 2 || form.operands[1] === 'get')],
  ['git add --all', ({ operands }) => operands.length > 1 && !operands.includes('.')],
]);

const findVariantTest = ({ program, operands, options }: CommandForm) =>
  VARIANT_TESTS.get([program, ...operands, ...options].join(' '));

/** Whether `form` starts with the forbidden `pattern` but may be permitted: `git stash list` for `git stash`. */
export const isPermittedVariant = (pattern: CommandForm, form: CommandForm): boolean =>
  findVariantTest(pattern)?.(form) ?? false;

export const hasPermittedVariants = (pattern: CommandForm): boolean => findVariantTest(pattern) !== undefined;
