import type { SourceCollector } from '../../search/entries/source';
import { collectAutoMemoryFiles } from './auto-memory';
import { assignFormerOwners } from './former-owners';
import { collectEditorMemoryFiles } from './editor-memory';
import { collectUserGuidanceFiles } from './guidance';
import { collectLedgerFiles } from './ledger';
import { collectMcpMemoryFiles } from './mcp-memory';
import { collectStoredNoteFiles } from './notes';
import { collectObservationFiles } from './observations';
import { collectKnownProjectMemoryFiles, collectUserMemoryFiles } from './project-memory';
import { collectSharedMemoryFiles } from './shared-memory';

/** The sources that are searched regardless of which project is open. */
export const GLOBAL_SOURCE_COLLECTORS: SourceCollector[] = [
  collectObservationFiles,
  collectAutoMemoryFiles,
  collectEditorMemoryFiles,
  collectSharedMemoryFiles,
  collectLedgerFiles,
  collectMcpMemoryFiles,
  collectStoredNoteFiles,
  collectUserGuidanceFiles,
  collectUserMemoryFiles,
  assignFormerOwners,
  // Files in a checkout belong to the project that is there now, so this follows `assignFormerOwners`.
  collectKnownProjectMemoryFiles,
];
