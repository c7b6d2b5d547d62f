import { join } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { listClientDirectories } from '../../config/client-paths';
import { tryStat } from '../../fs/files';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { listMarkdownFiles } from './walk';

/** Collects the files in which a client stores its memory of all projects. */
export function collectSharedMemoryFiles({ settings }: SourceContext, listing: SourceListing): void {
  for (const client of CLIENTS_WITH_DATA) {
    if (!client.memory?.sharedMemory) continue;
    const { label, directories, source } = client.memory.sharedMemory;
    // Only the first directory is listed and watched before it exists.
    const paths = listClientDirectories(settings, client).flatMap((parent) =>
      directories.map((directory) => join(parent, directory)).filter((path, index) => index === 0 || tryStat(path)),
    );
    for (const path of paths) {
      listing.sourceLocations.push({ label, path });
      for (const file of listMarkdownFiles(path, listing))
        listing.files.push({ file, source, owner: {}, parse: parseSharedMemoryFile });
    }
  }
}

async function parseSharedMemoryFile(text: string, modifiedAt: number) {
  return { entries: (await import('../formats/codex')).parseCodexEntries(text, modifiedAt) };
}
