import { isKnown } from '../../shell/runtime/values';
import { memoize } from '../../util/collections';
import { PACKAGE_MANAGER_PATTERN, parseCommandPattern, type CommandForm, type CommandPattern } from './command-form';
import type { ParsedInvocation } from './command-matcher';

const TASK_RUNNER_PATTERN =
  /^(make|just|task|rake|tox|nox|turbo|nx|lerna|moon|mise|poe|invoke|pre-commit|prek|lefthook|lint-staged|gradlew?|mvnw?|bazel|docker|docker-compose|ssh|act|concurrently|npm-run-all|run-[sp]|cross-env|dotenv|source|\.|eval|xargs|parallel|watch)$/;
const INTERPRETER_PATTERN = /^((ba|z|da|k)?sh|python[\d.]*|node|tsx|ts-node|deno|ruby|perl|php|pwsh|powershell)$/;
const SCRIPT_FILE_PATTERN = /\.(sh|bash|zsh|ps1|py|rb|pl|[cm]?[jt]s)$/;
const PACKAGE_MANAGER_BUILTIN_PATTERN =
  /^(install|ci|add|remove|rm|uninstall|update|up|ls|list|why|view|info|outdated|audit|config|exec|dlx|x)$/;
/** Words that do not identify a task. */
const GENERIC_WORD_PATTERN = /^(run|exec|all|src|npm|pnpm|yarn|bun|npx|uv|poetry|python3?|node|make|just|git|\W*)$/;
const MAX_SCRIPT_DEPTH = 4;

const splitWords = (text: string) => text.toLowerCase().split(/[^\p{L}\d]+/u);

/** Decides whether an invocation that does not match a required command may still have had its effect. */
export class IndirectCommands {
  /** `packageScripts` are the `scripts` of the project's package.json. */
  constructor(private readonly packageScripts: Map<string, string>) {}

  /** Whether the invocation runs code of the project whose commands are unknown. */
  runsUnknownScript({ args, form, launchedCommands }: ParsedInvocation): boolean {
    const isProjectExecutable = /^(?![/\\~]|[A-Za-z]:)(?!.*(venv|node_modules)).*[/\\]/.test(args[0] ?? '');
    const forms = [form, ...launchedCommands.map((command) => command.form)];
    return isProjectExecutable || forms.some((candidate) => this.isUnknownScript(candidate, 0));
  }

  /** Returns the words that identify what a command does: its tool and task, and those of its package script. */
  listTaskWords(form: CommandForm, depth = 0): Set<string> {
    const ownWords = [form.program, ...form.operands.slice(0, 2)].flatMap(splitWords);
    const scriptWords = this.listScriptCommands(form, depth).flatMap((command) => [
      ...this.listTaskWords(command, depth + 1),
    ]);
    return new Set([...ownWords, ...scriptWords].filter((word) => !GENERIC_WORD_PATTERN.test(word)));
  }

  private isUnknownScript(form: CommandForm, depth: number): boolean {
    const { program, operands } = form;
    const [firstOperand = ''] = operands;
    if (!isKnown(program) || TASK_RUNNER_PATTERN.test(program) || SCRIPT_FILE_PATTERN.test(program)) return true;
    // A command string is interpreted, and its commands are separate invocations.
    if (INTERPRETER_PATTERN.test(program))
      return !isKnown(firstOperand) || /^\S+$/.test(firstOperand) || /subprocess|child_process/.test(firstOperand);
    if (program === 'cargo') return /^(xtask|make)$/.test(firstOperand);
    if (!PACKAGE_MANAGER_PATTERN.test(program) || firstOperand === '') return false;
    if (!form.hasRunSubcommand && PACKAGE_MANAGER_BUILTIN_PATTERN.test(firstOperand)) return false;
    const commands = this.listScriptCommands(form, depth);
    return commands.length === 0 || commands.some((command) => this.isUnknownScript(command, depth + 1));
  }

  private listScriptCommands({ program, operands: [name] }: CommandForm, depth: number): CommandPattern[] {
    if (!PACKAGE_MANAGER_PATTERN.test(program) || name === undefined || depth >= MAX_SCRIPT_DEPTH) return [];
    return this.packageScripts.has(name) ? this.parseScript(name) : [];
  }

  private readonly parseScript = memoize((name: string) =>
    [`pre${name}`, name, `post${name}`]
      .flatMap((scriptName) => this.packageScripts.get(scriptName)?.split(/&&?|\|\|?|;/) ?? [])
      .map((command) => parseCommandPattern(command.trim())),
  );
}
