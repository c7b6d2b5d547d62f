import type { Doc, DocSet } from '../../docs/doc-set';
import { isOutsideProject, joinProjectPath } from '../../docs/reference-resolver';
import { getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import type { CommandMention } from './command-mentions';
import type { ExaminedDoc } from './examined-docs';
import { ManifestIndex, type ManifestKind } from './manifests';
import { isPresentedAsCurrent, isPresentedAsExample, mentionsRepository, statesAbsence } from './mention-context';
import { isPlaceholder } from './path-mentions';

/** A command that runs a script, target, recipe or task. */
interface Invocation {
  kind: ManifestKind;
  name: string;
  mention: CommandMention;
  /** The directory that `cd` or an option selects, if it is the only one that can define `name`. */
  directory: string | undefined;
}

export interface StaleCommand extends Invocation {
  doc: Doc;
  /** The manifests that were searched. */
  manifestPaths: string[];
}

const KINDS_BY_PROGRAM = new Map<string, ManifestKind>([
  ...['npm', 'pnpm', 'yarn', 'bun'].map((program) => [program, 'package'] as const),
  ...(['make', 'just', 'task'] as const).map((program) => [program, program] as const),
]);
const DIRECTORY_OPTION_PATTERN = /^(-C|--dir|--directory|--prefix|--cwd)$/;
const WORKSPACE_OPTION_PATTERN = /^(--filter|-F|--workspace|workspace)$/;
const FLAG_PATTERN =
  /^(-s|--silent|-r|--recursive|--parallel|--workspaces|-j\d+|-B|--filter=.+|--workspace=.+|\w+=.*)$/;
const NAME_PATTERN = /^[a-z][\w-]*(?:::?[\w-]+)*(?<!-)$/i;
/** Without `run`, any other word may be a built-in command or the executable of a dependency. */
const CONVENTIONAL_SCRIPT_PATTERN =
  /:|^(build|dev|start|test|lint|format|fmt|check|type-?check|e2e|coverage|clean|preview|watch|generate)(-|$)/;
/** Most projects define these, so they are weak evidence that a doc is about this one. */
const COMMON_NAME_PATTERN = /^(build|dev|start|test|lint|format|check|type-?check|clean|install)$/;
/** These programs generate a Makefile. */
const MAKEFILE_GENERATOR_PATTERN = /(^|\/)(CMakeLists\.txt|configure(\.ac)?|Makefile\.(am|in|PL))$/;

/** Finds the commands of `examinedDocs` that no manifest defines. A project without such a manifest has none. */
export function findStaleCommands(examinedDocs: ExaminedDoc[], docSet: DocSet): StaleCommand[] {
  const manifests = ManifestIndex.getOrCreate(docSet);
  return examinedDocs.flatMap(({ doc, kind: docKind, commands }) => {
    if (docKind === 'distributed-skill') return [];
    const invocations = commands.flatMap((command) => parseInvocation(command) ?? []);
    const staleCommands: StaleCommand[] = [];
    const [definedNames, undefinedNames] = [new Set<string>(), new Set<string>()];
    for (const group of Map.groupBy(invocations, ({ kind, name }) => `${kind} ${name}`).values()) {
      if (group.some(({ mention }) => statesAbsence(mention))) continue;
      for (const invocation of group) {
        const { kind, name, mention } = invocation;
        const manifestPaths = listManifestsInReach(invocation, doc, manifests);
        const isDefined = manifestPaths.some((path) => manifests.mayDefine(kind, path, name));
        (isDefined ? definedNames : undefinedNames).add(name);
        if (isDefined || manifestPaths.length === 0) continue;
        if (isClaimed(mention) && !mayRunWithoutDefinition(invocation, docSet, manifests)) {
          staleCommands.push({ ...invocation, doc, manifestPaths });
          break;
        }
      }
    }
    // A skill or guide whose commands are mostly undefined describes another project.
    const evidence = [...definedNames].reduce((sum, name) => sum + (COMMON_NAME_PATTERN.test(name) ? 0.5 : 1), 0);
    return docKind === 'instructions' || undefinedNames.size <= evidence ? staleCommands : [];
  });
}

/** Whether `mention` is an operand of `a || b` whose other operand does the same job, so that it may be undefined. */
function hasAlternative({ block, offset, text }: CommandMention): boolean {
  const previousProgram = /(?:^|[`;&|(])\s*(\w+) [^`;&|]*\|\|\s*$/.exec(block.text.slice(0, offset))?.[1];
  const nextProgram = /^\s*\|\|\s*(\w+)/.exec(block.text.slice(offset + text.length))?.[1];
  return [previousProgram, nextProgram].some((program) => KINDS_BY_PROGRAM.has(program?.replace(/^npx$/, 'npm') ?? ''));
}

/** A code block of examples still lists commands to run. */
const isClaimed = (mention: CommandMention) =>
  isPresentedAsCurrent(mention) &&
  !hasAlternative(mention) &&
  (mention.block.fenceLine !== undefined || !isPresentedAsExample(mention)) &&
  !mentionsRepository(mention);

function parseInvocation(mention: CommandMention): Invocation | undefined {
  const [program = '', ...words] = mention.words;
  const kind = KINDS_BY_PROGRAM.get(program);
  if (!kind || words.includes('--if-present')) return undefined;
  let { directory } = mention;
  let hasRun = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (DIRECTORY_OPTION_PATTERN.test(word)) directory = joinProjectPath(directory ?? '', words.shift() ?? '');
    else if (WORKSPACE_OPTION_PATTERN.test(word)) words.shift();
    else if (kind === 'package' && !hasRun && /^run(-script)?$/.test(word)) hasRun = true;
    else if (!FLAG_PATTERN.test(word)) {
      const isScript =
        hasRun ||
        (program === 'npm'
          ? word === 'test' || word === 'start'
          : CONVENTIONAL_SCRIPT_PATTERN.test(word) && !(program === 'bun' && /^(test|build)$/.test(word)));
      // In a code block without a language, "make sure that" and "just run it" are prose.
      const isCommand = kind === 'package' ? isScript : words.filter((next) => /^[a-z]+[.,:]?$/i.test(next)).length < 2;
      const selectsManifest = words.some((next) => /^(-C|-f|-d|-t|--(dir|prefix|cwd|\w*file))/.test(next));
      if (!isCommand || selectsManifest || !NAME_PATTERN.test(word)) return undefined;
      if (isPlaceholder(word) || /^(script|target|command|task|recipe|sure|[A-Z_]+)$/.test(word)) return undefined;
      return { kind, name: word, mention, directory };
    }
  }
  return undefined;
}

/** Prose often names the package to which a command applies, so every manifest is in reach unless `cd` selects some. */
function listManifestsInReach({ kind, directory, mention }: Invocation, doc: Doc, manifests: ManifestIndex): string[] {
  const paths = manifests.listPaths(kind);
  if (directory === undefined) return paths;
  const directories = listAncestorDirectories(doc.path).map((base) => joinProjectPath(base, directory));
  const ownPaths = paths.filter((path) => directories.includes(getParentDirectory(path)));
  if (isOutsideProject(directory) || ownPaths.length === 0) return [];
  // A later line of a code block may be an alternative that starts at the root again.
  const isSelected = kind === 'package' && mention.block.text.includes(directory);
  return isSelected && !/ (-r|-F|-w|--filter|--workspace|workspace)/.test(mention.text) ? ownPaths : paths;
}

function mayRunWithoutDefinition({ kind, name, mention }: Invocation, { files }: DocSet, manifests: ManifestIndex) {
  if (kind === 'make') return files.some((path) => MAKEFILE_GENERATOR_PATTERN.test(path));
  if (kind !== 'package') return false;
  const hasFile = (stem: string) =>
    files.some((path) => /\.[cm]?[jt]sx?$/.test(path) && `/${path}`.includes(`/${stem}.`));
  if (name === 'start' && files.includes('server.js')) return true;
  if (mention.words[0] === 'npm') return name === 'env';
  if (mention.words[0] === 'bun' && hasFile(name)) return true;
  // The other package managers also run the executable of a dependency.
  const dependencyName = name === 'tsc' ? 'typescript' : name;
  const dependencyPattern = new RegExp(
    `["/@]${dependencyName}(-cli|/[\\w-]+)?"\\s*:\\s*"([~^]?\\d|catalog:|workspace:|latest)`,
  );
  return manifests.listPaths(kind).some((path) => dependencyPattern.test(manifests.readManifest(path) ?? ''));
}
