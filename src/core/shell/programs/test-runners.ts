import { getBaseName } from '../../fs/paths';
import { memoizeLast } from '../../util/collections';
import type { LoggedOutput } from '../runtime/logged-output';
import type { Shell } from '../runtime/shell';
import { OPAQUE_CHUNK } from '../runtime/stream';

const TEST_RUNNER_PATTERN =
  /^(pytest|py\.test|unittest|vitest|jest|mocha|ava|rspec|phpunit|pest|tox|nox|ctest|bats|invoke-pester)$/;
const TEST_SCRIPT_PATTERN =
  /^(run[-_]?tests?(\.\w+)?|tests?\.sh|test_\w+\.py|[\w.-]+[._](test|spec)\.(py|rb|[cm]?[jt]sx?))$/;
const TEST_WORD_PATTERN =
  /^\S*(test|spec(?![a-z])|unit(?![a-z])|e2e|cypress|karma|jasmine|cucumber|behave)\S*$|^(check|verify|ci)$/;
/** Programs and subcommands that take a test file, a runner's name or `test` as data. */
const NON_RUNNER_PATTERN =
  /^(install|uninstall|add|remove|which|type|pkill|pgrep|gh|curl|ssh|ping|open|code|psql|mysql|createdb|dropdb|tsc|mypy|pyright|ruff|black|isort|flake8|prettier|biome|\w*lint|\w*fmt|format)$/;
const NO_RUN_OPTION_PATTERN = /^--(help|version|collect-only|list|listTests|no-run|check)$/;
const TASK_RUNNER_PATTERN =
  /^(npm|pnpm|yarn|bun|deno|go|cargo|make|just|task|rake|rails|mix|dotnet|swift|zig|dart|flutter|mvnw?|gradlew?|sbt|bazel|composer|playwright|turbo|nx|manage\.py)$/;
const TEST_TASK_PATTERN = /^(t|tests?([:_-][\w:-]+)?|nextest|[\w:-]*:test)$/;
/** The only words that may precede the task name, so that `npm install test` is not classified as a test run. */
const TASK_PREFIX_PATTERN = /^(run|run-script|clean|build|workspace|\+\w+|\w+=.*|\d+)$/;
const VALUE_OPTION_PATTERN = /^(workspace|-[CFwf]|--(filter|prefix|workspace|dir|cwd|with|extra|group))$/;
const LAUNCHER_PATTERN =
  /^(npx|bunx|pnpx|uvx?|poetry|pipenv|pdm|hatch|bundle|python[\d.]*|py|node|tsx|ruby|php|coverage|npm|pnpm|yarn|bun)$/;

const MAX_SUMMARY_LENGTH = 4000;
const TESTS_FAILED_PATTERN =
  /\b[1-9]\d* (tests? )?(failed|failing|failures?|fail$)\b|Failures: +[1-9]|^(FAIL|FAILED|--- FAIL|not ok|npm (ERR!|error))\b|^ FAIL |^[#ℹ] fail [1-9]|test result: FAILED|BUILD FAIL|Failed: +[1-9]/m;
const TESTS_PASSED_PATTERN =
  /\b[1-9]\d* (tests? )?(passed|passing|pass$)\b|All (tests|specs) passed|Failures: +0\b|^(ok[ \t]|OK\b|PASS\b)|^[#ℹ] fail 0|\b0 failures\b|BUILD SUCCESS|^Passed!/m;

/** The exit status of `npm test | tail` is that of `tail`, so only the runner's summary gives the outcome. */
const parseTestOutcome = memoizeLast(({ text }: LoggedOutput) => {
  const summary = text.slice(-MAX_SUMMARY_LENGTH);
  return TESTS_FAILED_PATTERN.test(summary) ? 'failed' : TESTS_PASSED_PATTERN.test(summary) ? 'passed' : undefined;
});

/** Records a test run and returns whether it passed. Returns undefined if the command runs no tests. */
export function runTestCommand(name: string, args: string[], shell: Shell): boolean | undefined {
  const { replay } = shell;
  if (args.some((arg) => NO_RUN_OPTION_PATTERN.test(arg))) return undefined;
  const getOutcome = () => parseTestOutcome(replay.context.output);
  if (!isTestCommand(name, args, shell) && !(mayRunTests(name, args) && getOutcome())) return undefined;
  const outcome = getOutcome();
  if (outcome) replay.evidencedKinds.add('test');
  const assumptionKey = `${name} ${args.join(' ')} passed`;
  const passed = replay.assume(assumptionKey, outcome !== 'failed', outcome ? 4 : 0);
  replay.recordEffect({ kind: 'test', passed }, assumptionKey);
  shell.print([OPAQUE_CHUNK]);
  return passed;
}

/** Whether the command's form alone identifies a test run: a runner, a test script, or a `test` subcommand. */
function isTestCommand(name: string, args: string[], shell: Shell): boolean {
  if (TEST_RUNNER_PATTERN.test(name) || TEST_SCRIPT_PATTERN.test(name) || (name === 'node' && args.includes('--test')))
    return true;
  if (NON_RUNNER_PATTERN.test(name)) return false;
  const isOptionValue = (index: number) => VALUE_OPTION_PATTERN.test(args[index - 1] ?? '');
  const taskIndex = args.findIndex(
    (arg, index) => !arg.startsWith('-') && !isOptionValue(index) && !TASK_PREFIX_PATTERN.test(arg),
  );
  const task = args[taskIndex];
  if (task === undefined) return false;
  if (TASK_RUNNER_PATTERN.test(name) && TEST_TASK_PATTERN.test(task)) return true;
  if (LAUNCHER_PATTERN.test(name))
    return isTestCommand(/^(exec|dlx|x)$/.test(task) ? 'npx' : getBaseName(task), args.slice(taskIndex + 1), shell);
  // For an unknown program, `test` may be a directory operand instead of a subcommand.
  return (
    taskIndex === 0 &&
    /^test(:[\w:-]+)?$/.test(task) &&
    !shell.replay.context.tree.getEntry(shell.resolvePath(task) ?? '')
  );
}

/** Whether a word of the command refers to tests. The command is a test run if its output also has a test summary. */
function mayRunTests(name: string, args: string[]): boolean {
  const words = [name, ...args].filter((word) => !word.startsWith('-'));
  return words.some((word) => TEST_WORD_PATTERN.test(word)) && !words.some((word) => NON_RUNNER_PATTERN.test(word));
}
