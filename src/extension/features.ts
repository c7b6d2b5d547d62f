import { registerActivity } from './features/activity/activity';
import { registerBadges } from './features/badges/badges';
import { registerConversations } from './features/conversations/conversations';
import { registerDemo } from './features/demo';
import { registerDirectives } from './features/directives/directives';
import { registerDoctor } from './features/doctor';
import { registerEditorStorage } from './features/editor-storage';
import { registerFindings } from './features/findings/findings';
import { registerInsights } from './features/insights/insights';
import { registerMaintenance } from './features/maintenance';
import { registerMcp } from './features/mcp';
import { registerNotes } from './features/notes';
import { registerObservations } from './features/observations';
import { registerProjectGraph } from './features/project-graph';
import { registerRecall } from './features/recall/recall';
import { registerSearch } from './features/search/search';
import { registerSections } from './features/sections/sections';
import { registerSetup } from './features/setup';
import { registerStatusBar } from './features/status-bar';
import { registerTerminalCommand } from './features/terminal-command';
import { registerVocabulary } from './features/vocabulary';
import { registerWalkthrough } from './features/walkthrough';
import type { ExtensionServices } from './services/extension-services';

/** The engine handles requests in this order: it learns where the editor's logs are, then computes the badges. */
export const FEATURE_REGISTRATIONS: ((services: ExtensionServices) => void)[] = [
  registerEditorStorage,
  registerBadges,
  registerStatusBar,
  registerNotes,
  registerMaintenance,
  registerActivity,
  registerInsights,
  registerDemo,
  registerWalkthrough,
  registerSearch,
  registerObservations,
  registerRecall,
  registerVocabulary,
  registerFindings,
  registerDirectives,
  registerSections,
  registerProjectGraph,
  registerMcp,
  registerConversations,
  registerDoctor,
  registerSetup,
  registerTerminalCommand,
];
