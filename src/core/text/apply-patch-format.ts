const PATCHED_FILE_PATTERN = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;

/** Returns the paths, as written, of the files that `patch` changes. `patch` has the format of `apply_patch`. */
export const listPatchedFiles = (patch: string): string[] =>
  Array.from(patch.matchAll(PATCHED_FILE_PATTERN), ([, path]) => path!.trim());

/** Returns the added and the removed lines of `diff`, which has no file headers. */
export function parseDiffLines(diff: string): { addedText: string; replacedText: string } {
  const joinLines = (pattern: RegExp) => Array.from(diff.matchAll(pattern), ([, line]) => line).join('\n');
  return { addedText: joinLines(/^\+(.*)/gm), replacedText: joinLines(/^-(.*)/gm) };
}

/** Like `listPatchedFiles`, with the changed lines of each file. */
export const listPatchChanges = (patch: string): { path: string; addedText: string; replacedText: string }[] =>
  patch
    .split(/^(?=\*\*\* (?:Add|Update|Delete) File: )/m)
    .flatMap((section) => listPatchedFiles(section).map((path) => ({ path, ...parseDiffLines(section) })));
