import { basename, join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import type { EntryOwner } from '../../search/entries/entry';
import type { SourceContext, SourceFile, SourceListing } from '../../search/entries/source';
import { formatErrorMessage } from '../../util/errors';
import { getMemoryConfigPath, OBSERVATIONS_CLIENT, parseMemoryConfig, readMemoryConfig } from './memory-config';
import { listMarkdownFiles, tryListDirectory } from './walk';

/** Collects observations files (`projects/<name>.observations.md`) and dossiers (`projects/<name>.md`). */
export function collectObservationFiles({ appPaths, settings }: SourceContext, listing: SourceListing): void {
  const { files, sourceLocations, watchedPaths, skipped } = listing;
  for (const clientDirectory of listClientDirectories(settings, OBSERVATIONS_CLIENT)) {
    let config = parseMemoryConfig({}, clientDirectory, appPaths.home);
    try {
      config = readMemoryConfig(clientDirectory, appPaths.home);
    } catch (error) {
      const file = getMemoryConfigPath(clientDirectory);
      skipped.push({ file, line: null, reason: formatErrorMessage(error).replace(file, 'it') });
    }
    listing.types.push(...config.types);
    sourceLocations.push({ label: 'Observations and dossiers', path: join(config.root, 'projects') });
    watchedPaths.push(getMemoryConfigPath(clientDirectory), join(config.root, 'MEMORY.md'));

    const projectsDirectory = join(config.root, 'projects');
    for (const file of [...listMarkdownFiles(projectsDirectory, listing), ...listDotNamedFiles(projectsDirectory)]) {
      const [, name = '', isObservations] =
        /^(.*?)(\.observations)?\.\w+$/i.exec(basename(file).normalize('NFC')) ?? [];
      const owner = { name, directory: config.projects.get(name) };
      files.push(
        isObservations
          ? createObservationsSourceFile(file, owner)
          : createDossierSourceFile(file, owner, 'parseDossierEntries'),
      );
    }
    files.push(createDossierSourceFile(join(config.root, 'MEMORY.md'), {}, 'parseOverviewEntries'));
  }
}

/**
 * Lists the files of projects such as `.dotfiles`, which `listMarkdownFiles` skips as hidden. Omits macOS metadata (`._`)
 * and editor lock files (`.#`).
 */
function listDotNamedFiles(directory: string): string[] {
  return tryListDirectory(directory, []).flatMap(({ name }) =>
    /^\.[^_#].*\.md$/i.test(name) ? join(directory, name) : [],
  );
}

function createObservationsSourceFile(file: string, owner: EntryOwner): SourceFile {
  return {
    file,
    source: 'observations',
    owner,
    async parse(text) {
      const { parseProjectMarker, parseObservations } = await import('../formats/observations');
      const parsed = await parseObservations(text);
      const directory = owner.directory ?? parseProjectMarker(text);
      for (const entry of parsed.entries) entry.owner = { ...owner, directory };
      return parsed;
    },
  };
}

function createDossierSourceFile(
  file: string,
  owner: EntryOwner,
  parserName: 'parseDossierEntries' | 'parseOverviewEntries',
): SourceFile {
  const parse = async (text: string) => ({ entries: (await import('../formats/dossier'))[parserName](text) });
  return { file, source: 'dossier', owner, parse };
}
