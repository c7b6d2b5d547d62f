import { tryStat } from '../../fs/files';
import type { EntryOwner } from '../../search/entries/entry';
import type { SourceContext, SourceFile, SourceListing } from '../../search/entries/source';
import { findFormerOwner, listFormerLocations, type FormerLocation } from '../../storage/former-locations';
import { listStoredProjects } from '../../storage/project-registry';

/**
 * Clients file memory by path. Where a path has been reused, this gives each listed entry to the project that was there
 * when the entry was written.
 */
export function assignFormerOwners({ appPaths }: SourceContext, listing: SourceListing): void {
  const locations = listFormerLocations(listStoredProjects(appPaths)).filter(({ path }) => tryStat(path));
  if (locations.length === 0) return;
  // Timeline notes are stored with their project, and move with it.
  listing.files = listing.files.map((file) => (file.source === 'notes' ? file : wrapSourceFile(file, locations)));
}

function wrapSourceFile(sourceFile: SourceFile, locations: FormerLocation[]): SourceFile {
  return {
    ...sourceFile,
    dependencyKey: JSON.stringify([sourceFile.dependencyKey, locations]),
    async parse(text, modifiedAt) {
      const result = await sourceFile.parse(text, modifiedAt);
      for (const entry of result.entries) {
        const owner: EntryOwner = entry.owner ?? sourceFile.owner;
        const writtenAt = Math.min(modifiedAt, Date.parse(`${entry.date}T23:59:59.999`) || Infinity);
        const directory = owner.directory && findFormerOwner(locations, owner.directory, writtenAt);
        if (directory) entry.owner = { ...owner, directory };
      }
      return result;
    },
  };
}
