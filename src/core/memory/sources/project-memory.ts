import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { CLIENTS_WITH_DATA, collectFromClients } from '../../clients/definitions';
import { expandHome } from '../../config/app-paths';
import { listClientDirectories, listClientPaths } from '../../config/client-paths';
import { isProjectExcluded } from '../../config/user-settings';
import { tryRealPath, tryStat } from '../../fs/files';
import { resolveRelativeRealPath } from '../../fs/path-containment';
import { runGit } from '../../git/git';
import type { Project } from '../../model/project';
import { containsHomeDirectory } from '../../projects/project';
import type { EntryOwner } from '../../search/entries/entry';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { createProjectFinder } from '../../storage/project-registry';
import { memoize } from '../../util/collections';
import { asObject, asString, parseJson } from '../../util/json';
import { collectTopicFiles } from './auto-memory';
import { listRecordedProjectDirectories } from './project-directories';
import { findNearestSlugPath } from './slug-owner-resolver';
import { listMarkdownFiles, readTextOrEmpty, tryListDirectory } from './walk';

const PROJECT_MEMORY_DIRECTORIES = collectFromClients(({ memory }) => memory?.projectMemoryDirectories);
const PROJECT_MEMORY_SETTINGS = collectFromClients(({ memory }) => memory?.projectMemorySetting);

/** Collects the topic files that apply to all projects, such as the memory of user-level subagents. */
export function collectUserMemoryFiles({ settings }: SourceContext, listing: SourceListing): void {
  for (const directory of listClientPaths(settings, ({ memory }) => memory?.userMemoryDirectories)) {
    if (tryStat(directory)) collectNestedTopicFiles(directory, listMarkdownFiles(directory, listing), {}, listing);
  }
}

/** Collects the memory in the main checkout of each project that Dogear or a client has recorded. */
export function collectKnownProjectMemoryFiles(sourceContext: SourceContext, listing: SourceListing): void {
  const { appPaths, settings } = sourceContext;
  const findProject = createProjectFinder(appPaths);
  const roots = listExistingProjectDirectories(sourceContext)
    .map((directory) => findProject(directory))
    .filter((project) => !containsHomeDirectory(project, appPaths) && !isProjectExcluded(settings, project))
    .map(({ mainRoot }) => mainRoot);
  const isNewFile = createNewFileFilter(listing.files.map(({ file }) => file));
  for (const root of new Set(roots)) collectCheckoutMemory(root, appPaths.home, isNewFile, listing);
}

/**
 * Collects the memory of the open project, which may not be recorded anywhere, except `indexedFiles`. Removes from
 * `listing` the docs that are copies of memory files.
 */
export function collectOpenProjectMemoryFiles(
  { root, mainRoot }: Project,
  indexedFiles: string[],
  { appPaths }: SourceContext,
  listing: SourceListing,
): void {
  const docFiles = listing.files.splice(0);
  collectCheckoutMemory(mainRoot, appPaths.home, createNewFileFilter(indexedFiles), listing);
  const memoryFiles = new Set([...indexedFiles, ...listing.files.map(({ file }) => file)]);
  const isMemoryCopy = (file: string) => {
    const mainFile = root === mainRoot ? file : join(mainRoot, relative(root, file));
    return memoryFiles.has(file) || (memoryFiles.has(mainFile) && readTextOrEmpty(file) === readTextOrEmpty(mainFile));
  };
  listing.files = [...docFiles.filter(({ file }) => !isMemoryCopy(file)), ...listing.files];
}

/** Reads no log: a project that only a client's log directory records is found by the name of that directory. */
function listExistingProjectDirectories(sourceContext: SourceContext): string[] {
  const directories = new Set(listRecordedProjectDirectories(sourceContext));
  for (const client of CLIENTS_WITH_DATA) {
    const layout = client.memory?.autoMemory;
    if (!layout || layout.projectPathFile) continue;
    const recordedSlugs = new Set(Array.from(directories, layout.toProjectSlug));
    for (const clientDirectory of listClientDirectories(sourceContext.settings, client)) {
      const projectsDirectory = join(clientDirectory, layout.projectsDirectory);
      for (const { name } of tryListDirectory(projectsDirectory, [])) {
        if (recordedSlugs.has(name)) continue;
        const directory = findNearestSlugPath(layout, join(projectsDirectory, name));
        if (layout.matchesProjectSlug(name, directory)) directories.add(directory);
      }
    }
  }
  return [...directories].filter(
    (directory) => isAbsolute(directory) && !/^[\\/]{2}/.test(directory) && tryStat(directory)?.isDirectory(),
  );
}

function collectCheckoutMemory(
  root: string,
  home: string,
  isNewFile: (file: string) => boolean,
  listing: SourceListing,
): void {
  const isInProject = (path: string) => resolveRelativeRealPath(root, path) !== undefined;
  const directories = PROJECT_MEMORY_DIRECTORIES.map((path) => join(root, path)).filter(
    (directory) => tryStat(directory)?.isDirectory() && isInProject(directory),
  );
  for (const { files, key } of PROJECT_MEMORY_SETTINGS) {
    for (const path of files) {
      const file = join(root, path);
      const directory = expandHome(asString(asObject(parseJson(readTextOrEmpty(file)))[key]) ?? '', home);
      if (!isAbsolute(directory) || !isInProject(file) || !tryStat(directory)?.isDirectory()) continue;
      // A repository must not be able to make files outside it searchable as its own memory.
      if (isInProject(directory) || isUntrackedFile(root, file)) directories.push(resolve(directory));
      else {
        const reason = `"${key}" is outside the project, which is allowed only in a file that git does not track`;
        listing.skipped.push({ file, line: null, reason });
      }
      break;
    }
  }
  for (const directory of directories) {
    const files = listMarkdownFiles(directory, listing, isInProject).filter(isNewFile);
    collectNestedTopicFiles(directory, files, { directory: root }, listing);
  }
}

/** Returns `false` if git cannot determine it. */
function isUntrackedFile(root: string, file: string): boolean {
  const path = resolveRelativeRealPath(root, file);
  return path !== undefined && Boolean(runGit(root, ['ls-files', '--others', '--', path])?.trim());
}

/** Each subdirectory that has its own MEMORY.md, such as a subagent's, is collected separately. */
function collectNestedTopicFiles(directory: string, files: string[], owner: EntryOwner, listing: SourceListing): void {
  const indexDirectories = new Set(files.filter((file) => basename(file) === 'MEMORY.md').map((file) => dirname(file)));
  const filesByDirectory = Map.groupBy(files, (file) =>
    indexDirectories.has(dirname(file)) ? dirname(file) : directory,
  );
  for (const [indexDirectory, topicFiles] of filesByDirectory)
    collectTopicFiles(indexDirectory, topicFiles, owner, listing);
}

/**
 * Returns a predicate that accepts each file once, and none of `listedFiles`. It compares real directories, because
 * users link a client's memory directory to the one in their repository.
 */
function createNewFileFilter(listedFiles: string[]): (file: string) => boolean {
  const getRealDirectory = memoize((directory: string) => tryRealPath(directory) ?? directory);
  const getKey = (file: string) => join(getRealDirectory(dirname(file)), basename(file));
  let seenKeys: Set<string> | undefined;
  return (file) => {
    seenKeys ??= new Set(listedFiles.map(getKey));
    return seenKeys.size < seenKeys.add(getKey(file)).size;
  };
}
