import { getProgramName } from '../../shell/runtime/shell';

/** A command in a form that is the same for its equivalent spellings. */
export interface CommandForm {
  /** The program's base name, in lower case. */
  program: string;
  /** The program as written if that is a path, in lower case and with `/` separators. Otherwise undefined. */
  programPath: string | undefined;
  /** The subcommands and operands, in order. */
  operands: string[];
  /** Long options without their value, and short options one by one: `-rf` is `-r` and `-f`. */
  options: Set<string>;
  /** Whether a package manager's `run` was removed from `operands`. */
  hasRunSubcommand: boolean;
  /** Whether an argument is `--`, which distinguishes `git checkout -- FILE` from `git checkout BRANCH`. */
  hasSeparator: boolean;
  /** The value of an option that changes the working directory, such as `git -C`. */
  workingDirectory: string | undefined;
}

export const PACKAGE_MANAGER_PATTERN = /^(npm|pnpm|yarn|bun)$/;
const PACKAGE_MANAGER_VALUE_OPTIONS = /^(-[CF]|--(filter|prefix|workspace|dir|cwd))$/;
/** The options, by program, whose value is a separate argument that may precede the subcommand. */
const VALUE_OPTIONS = new Map([
  ['npm', /^(-w|--(prefix|workspace))$/],
  ['pnpm', PACKAGE_MANAGER_VALUE_OPTIONS],
  ['yarn', PACKAGE_MANAGER_VALUE_OPTIONS],
  ['bun', PACKAGE_MANAGER_VALUE_OPTIONS],
  ['git', /^(-[Cc]|--(git-dir|work-tree))$/],
  ['make', /^(-[Cf]|--directory)$/],
  ['just', /^(-[df]|--justfile)$/],
  ['uv', /^--(directory|project|with|extra|group|python|package)$/],
  ['npx', /^(-p|--package)$/],
  ['gh', /^(-R|--repo)$/],
  ['kubectl', /^(-n|--(namespace|context))$/],
]);
const DIRECTORY_OPTION_PATTERN = /^(-C|--(prefix|dir|cwd|directory))$/;
/** For these programs, `-name` is one option. */
const SINGLE_DASH_PROGRAM_PATTERN = /^(find|go|terraform|tofu|xcodebuild|java)$/;
const SUBCOMMAND_ALIASES = new Map([
  ['i', 'install'],
  ['t', 'test'],
]);
/** Short options that mean a long one, by command. */
const OPTION_ALIASES = new Map([
  ['git push -f', '--force'],
  ['git push -n', '--dry-run'],
  ['git clean -n', '--dry-run'],
  ['git add -n', '--dry-run'],
  ['git commit -n', '--no-verify'],
  ['git commit -a', '--all'],
  ['git commit -s', '--signoff'],
  ['git add -A', '--all'],
  ['git add -f', '--force'],
  ['git rebase -i', '--interactive'],
  ['npm install -g', '--global'],
]);
/** For these names, `bun NAME` is a builtin and differs from `bun run NAME`. */
const BUN_BUILTIN_PATTERN = /^(test|build)$/;
const OPTION_PATTERN = /^--?[A-Za-z][\w.-]*(=|$)/;

export function parseCommandForm([word = '', ...args]: string[]): CommandForm {
  const program = getProgramName(word).replace(/^pip3$/, 'pip');
  const operands: string[] = [];
  const optionNames: string[] = [];
  let workingDirectory: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]!;
    if (arg === '--' || (program === 'cargo' && arg.startsWith('+'))) continue;
    if (!OPTION_PATTERN.test(arg)) operands.push(arg.replace(/^\.\/(?=.)|(?<=.)\/$/g, ''));
    else if (operands.length <= Number(operands[0] === 'run') && VALUE_OPTIONS.get(program)?.test(arg)) {
      index++;
      if (DIRECTORY_OPTION_PATTERN.test(arg) && operands.length === 0) workingDirectory = args[index];
    } else if (arg.startsWith('--') || SINGLE_DASH_PROGRAM_PATTERN.test(program))
      optionNames.push(arg.split('=', 1)[0]!);
    else for (const letter of arg.slice(1).split('=', 1)[0]!) optionNames.push(`-${letter}`);
  }
  const hasRunSubcommand = PACKAGE_MANAGER_PATTERN.test(program) && normalizeScriptOperands(program, operands);
  const options = new Set(optionNames.map((name) => OPTION_ALIASES.get(`${program} ${operands[0]} ${name}`) ?? name));
  const programPath = /[/\\]/.test(word) ? word.toLowerCase().replaceAll('\\', '/') : undefined;
  const hasSeparator = args.includes('--');
  return { program, programPath, operands, options, hasRunSubcommand, hasSeparator, workingDirectory };
}

/** Modifies `operands`, and returns whether it removed `run`. */
function normalizeScriptOperands(program: string, operands: string[]): boolean {
  if (program === 'yarn' && operands[0] === 'workspace' && operands.length > 2) operands.splice(0, 2);
  const [subcommand = '', script] = operands;
  const alias = SUBCOMMAND_ALIASES.get(subcommand);
  if (alias) operands[0] = alias;
  if (!/^run(-script)?$/.test(subcommand) || script === undefined) return false;
  return !(program === 'bun' && BUN_BUILTIN_PATTERN.test(script)) && operands.shift() !== undefined;
}

/**
 * Returns the command that a launcher runs, such as `pytest` for `uv run pytest`. `isEnvironment` is set if the launcher
 * provides an environment, which is often the recommended alternative to the bare command.
 */
export function unwrapLauncher(
  args: string[],
  { program, operands }: CommandForm,
): { args: string[]; isEnvironment: boolean } | undefined {
  const sliceFrom = (word: string | undefined, isEnvironment: boolean) => {
    const index = word === undefined ? -1 : args.indexOf(word, 1);
    return index < 0 ? undefined : { args: args.slice(index), isEnvironment };
  };
  if (/^(npx|bunx|pnpx|uvx|corepack|rtk)$/.test(program)) return sliceFrom(operands[0], false);
  if (/^(python[\d.]*|py)$/.test(program)) return args[1] === '-m' ? sliceFrom(args[2], false) : undefined;
  if (PACKAGE_MANAGER_PATTERN.test(program))
    return /^(exec|dlx|x)$/.test(operands[0] ?? '') ? sliceFrom(operands[1], false) : undefined;
  const isEnvironment = /^(uv|poetry|pipenv|pdm|hatch|pixi|bundle|mise)$/.test(program);
  return isEnvironment && /^(run|exec)$/.test(operands[0] ?? '') ? sliceFrom(operands[1], true) : undefined;
}

/** A command as a directive states it. */
export interface CommandPattern extends CommandForm {
  /** The pattern has a part that is not compared, such as a variable assignment or a pipe. */
  isPartial: boolean;
}

const PLACEHOLDER_PATTERN = /^([<[{$]|\.\.\.$|…$|\*$|#)/;

export function parseCommandPattern(text: string): CommandPattern {
  const commands = text.split(/\s*(?:&&|\|\|?|;)\s*/).filter((command) => command.trim() !== '');
  const command = commands.find((candidate) => !/^(cd|source|export|\.) /.test(candidate)) ?? commands[0] ?? '';
  const allWords = Array.from(
    command.matchAll(/"([^"]*)"|'([^']*)'|\S+/g),
    (match) => match[1] ?? match[2] ?? match[0],
  );
  const programIndex = allWords.findIndex((word) => !/^\w+=/.test(word));
  const words = allWords.slice(Math.max(programIndex, 0));
  const placeholderIndex = words.findIndex((word) => PLACEHOLDER_PATTERN.test(word));
  const form = parseCommandForm(placeholderIndex > 0 ? words.slice(0, placeholderIndex) : words);
  return { ...form, isPartial: commands.length > 1 || programIndex > 0 };
}
