import { join } from 'node:path';
import { listClientDirectories } from '../../config/client-paths';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { OBSERVATIONS_CLIENT } from './memory-config';

/** Collects the improvement ledgers, which record planned and completed changes to the user's workflow. */
export function collectLedgerFiles(
  { settings }: SourceContext,
  { files, sourceLocations, watchedPaths }: SourceListing,
): void {
  for (const clientDirectory of listClientDirectories(settings, OBSERVATIONS_CLIENT)) {
    const file = join(clientDirectory, 'global-observation', 'improvement-ledger.json');
    sourceLocations.push({ label: 'Improvement ledger', path: file });
    watchedPaths.push(file);
    files.push({ file, source: 'ledger', owner: {}, parse: parseLedgerFile });
  }
}

async function parseLedgerFile(text: string) {
  return { entries: (await import('../formats/ledger')).parseLedgerEntries(text) };
}
