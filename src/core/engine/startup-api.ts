// The functions that the editor's worker loads at startup: those needed to display the initial file badges. `api.ts` is
// loaded on first use.
export * from './editor-storage';
export * from './live-status';
export * from './settings';
export * from './watch';
export * from './workspace';
