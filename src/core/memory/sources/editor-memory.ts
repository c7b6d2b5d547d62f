import { join } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { readWorkspaceDirectory } from '../../clients/shared/editor-workspaces';
import { tryStat } from '../../fs/files';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { collectTopicFiles } from './auto-memory';
import { listMarkdownFiles, tryListDirectory } from './walk';

/** Collects the memory that a client which is an editor extension writes to the editor's storage. */
export function collectEditorMemoryFiles({ settings }: SourceContext, listing: SourceListing): void {
  for (const layout of CLIENTS_WITH_DATA.flatMap(({ memory }) => memory?.editorMemory ?? [])) {
    for (const editorDirectory of settings.editorDirectories) {
      const userDirectory = join(editorDirectory, 'globalStorage', layout.globalDirectory);
      if (tryStat(userDirectory))
        collectTopicFiles(userDirectory, listMarkdownFiles(userDirectory, listing), {}, listing);

      const storageRoot = join(editorDirectory, 'workspaceStorage');
      listing.sourceLocations.push({ label: layout.label, path: join(storageRoot, '*', layout.workspaceDirectory) });
      for (const { name } of tryListDirectory(storageRoot, listing.skipped)) {
        const directory = join(storageRoot, name, layout.workspaceDirectory);
        if (!tryStat(directory)) continue;
        const workspace = readWorkspaceDirectory(join(storageRoot, name));
        if (workspace)
          collectTopicFiles(directory, listMarkdownFiles(directory, listing), { directory: workspace }, listing);
        else listing.skipped.push({ file: directory, line: null, reason: 'its project is unknown' });
      }
    }
  }
}
