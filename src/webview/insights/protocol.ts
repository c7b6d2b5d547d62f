import type { InsightsResult } from '../../core/engine/insights';

/** A message from the insights page to the editor. */
export type InsightsPageMessage =
  | { kind: 'ready' }
  | { kind: 'open'; path: string; line?: number }
  /** Without `client`, selects all clients. */
  | { kind: 'selectClient'; client?: string }
  | { kind: 'apply' | 'dismiss'; findingId: string }
  | { kind: 'editNote' | 'removeNote'; note: { at: string; text: string } }
  | { kind: 'restore' | 'addNote' | 'export' | 'doctor' | 'demo' };

/** A message from the editor to the insights page. */
export type InsightsEditorMessage =
  /** `canEdit` is false in Restricted Mode. */
  { kind: 'insights'; insights: InsightsResult; canEdit: boolean } | { kind: 'failure'; message: string };
