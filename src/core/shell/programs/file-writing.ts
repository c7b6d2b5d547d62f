import { getBaseName } from '../../fs/paths';
import { listPatchedFiles } from '../../text/apply-patch-format';
import { isDirectory, joinPathWords } from '../runtime/glob';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable } from '../runtime/shell';
import { OPAQUE_CHUNK } from '../runtime/stream';
import { toValues } from '../runtime/values';

const applyPatch: Program = (args, shell, name) => {
  const patch = args[0] ?? toValues(shell.stdin.splice(0), shell.replay).join('\n');
  if (!shell.runOpaque(name, [])) return false;
  for (const word of listPatchedFiles(patch)) shell.writeFile(word, [OPAQUE_CHUNK]);
  return true;
};

const runPerl: Program = (args, shell, name) => {
  const options = parseOptions(
    args.map((arg) => arg.replace(/^(-\w*i)\..*/, '$1')),
    'e E M I',
  );
  if (!options.hasOption('i') || !options.hasOption('e E')) return shell.runOpaque(name, args);
  return shell.forEachInput(options.operands, (_, word) => shell.writeFile(word, [OPAQUE_CHUNK]));
};

/** `cp`, `mv` and `rm` produce no read or edit event, but their effects are visible to later commands. */
const runFileOperation: Program = (args, shell, name) => {
  if (!shell.assumeSuccess(name, args)) return false;
  const { files } = shell.replay;
  const words = parseOptions(args).operands;
  const target = name === 'rm' ? undefined : words.pop();
  for (const word of words) {
    const destinationPath =
      target && shell.resolvePath(isDirectory(target, shell) ? joinPathWords(target, getBaseName(word)) : target);
    if (destinationPath) files.write(destinationPath, [OPAQUE_CHUNK]);
    if (name !== 'cp') files.remove(shell.resolvePath(word) ?? '');
  }
  return true;
};

export const FILE_WRITING_PROGRAMS: ProgramTable = {
  ...defineAliases('apply_patch applypatch', applyPatch),
  ...defineAliases('cp mv rm', runFileOperation),
  perl: runPerl,
};
