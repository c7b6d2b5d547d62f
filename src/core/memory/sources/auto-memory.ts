import { isAbsolute, join, resolve } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { expandHome } from '../../config/app-paths';
import { getAutoMemoryPath } from '../../config/auto-memory-paths';
import { listClientDirectories, listClientPaths } from '../../config/client-paths';
import { tryStat } from '../../fs/files';
import type { AutoMemoryLayout, ClientDefinition } from '../../model/client-definition';
import type { Project } from '../../model/project';
import type { EntryOwner } from '../../search/entries/entry';
import { normalizeText } from '../../search/entries/read-source-file';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { asObject, asString, parseJson } from '../../util/json';
import { SlugOwnerResolver } from './slug-owner-resolver';
import { listMarkdownFiles, readTextOrEmpty, tryListDirectory } from './walk';

/** Matches a line of MEMORY.md that links to a topic file: `- [Money](money.md) — use cents`. */
const INDEX_LINK_PATTERN = /^[-*+] +\[([^\]\n]*)\]\(<?([^)>\n]+\.md)>?\)(.*)$/gm;

/** Collects the files of each client's auto-memory for every project. */
export function collectAutoMemoryFiles(sourceContext: SourceContext, listing: SourceListing): void {
  for (const client of CLIENTS_WITH_DATA) {
    const layout = client.memory?.autoMemory;
    if (layout) collectClientAutoMemory(client, layout, sourceContext, listing);
  }
}

function collectClientAutoMemory(
  client: ClientDefinition,
  layout: AutoMemoryLayout,
  sourceContext: SourceContext,
  listing: SourceListing,
): void {
  const { appPaths, settings } = sourceContext;
  const { label, customDirectorySetting } = layout;
  const ownerResolver = new SlugOwnerResolver(sourceContext, layout);
  for (const clientDirectory of listClientDirectories(settings, client)) {
    const projectsDirectory = join(clientDirectory, layout.projectsDirectory);
    listing.sourceLocations.push({ label, path: join(projectsDirectory, '*', 'memory') });
    listing.watchedPaths.push(projectsDirectory);
    for (const { name } of tryListDirectory(projectsDirectory, listing.skipped)) {
      const directory = join(projectsDirectory, name, 'memory');
      // Watching for a missing `memory` directory would need one watcher per project, so a new one is discovered at the
      // next change instead.
      const files = tryStat(directory) ? listMarkdownFiles(directory, listing) : [];
      const owner = files.length > 0 && ownerResolver.resolveOwner(join(projectsDirectory, name));
      if (owner) collectTopicFiles(directory, files, owner, listing);
    }
    if (layout.userDirectory) {
      const userDirectory = join(clientDirectory, layout.userDirectory);
      collectTopicFiles(userDirectory, listMarkdownFiles(userDirectory, listing), {}, listing);
    }
    if (!customDirectorySetting) continue;
    const clientSettings = asObject(parseJson(readTextOrEmpty(join(clientDirectory, customDirectorySetting.file))));
    const customDirectory = expandHome(asString(clientSettings[customDirectorySetting.key]) ?? '', appPaths.home);
    if (!isAbsolute(customDirectory)) continue;
    listing.sourceLocations.push({ label, path: customDirectory });
    collectTopicFiles(resolve(customDirectory), listMarkdownFiles(resolve(customDirectory), listing), {}, listing);
  }
  ownerResolver.save(listing.skipped);
}

/** Watches the open project's auto-memory directory, which may not exist yet. */
export function watchAutoMemoryDirectory(
  { mainRoot }: Project,
  { settings }: SourceContext,
  { watchedPaths }: SourceListing,
): void {
  watchedPaths.push(
    ...listClientPaths(settings, ({ memory }) => {
      const layout = memory?.autoMemory;
      return layout && [getAutoMemoryPath(layout, mainRoot)];
    }),
  );
}

/** A link line in MEMORY.md is indexed as part of its topic file, so that each memory produces one result. */
export function collectTopicFiles(directory: string, files: string[], owner: EntryOwner, listing: SourceListing): void {
  const indexFile = join(directory, 'MEMORY.md');
  const topicFiles = new Set(files);
  const indexText = topicFiles.has(indexFile) ? readTextOrEmpty(indexFile) : '';
  const descriptionsByFile = new Map<string, string>();
  const mergedLines = new Set<string>();
  for (const [line, title, target = '', description] of normalizeText(indexText).matchAll(INDEX_LINK_PATTERN)) {
    const topicFile = join(directory, target);
    if (!topicFiles.has(topicFile) || topicFile === indexFile || descriptionsByFile.has(topicFile)) continue;
    descriptionsByFile.set(topicFile, `${title}${description}`.trim());
    mergedLines.add(line);
  }
  for (const file of files) {
    const indexDescription = descriptionsByFile.get(file);
    listing.files.push({
      file,
      source: 'auto-memory',
      owner,
      dependencyKey: file === indexFile ? [...descriptionsByFile.keys()].join() : indexDescription,
      async parse(text, modifiedAt) {
        const { parseTopicEntries } = await import('../formats/topic');
        const remainingText =
          file === indexFile ? text.replace(INDEX_LINK_PATTERN, (line) => (mergedLines.has(line) ? '' : line)) : text;
        return { entries: parseTopicEntries(remainingText, modifiedAt, indexDescription) };
      },
    });
  }
}
