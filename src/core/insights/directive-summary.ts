import { getClientDisplayName } from '../clients/definitions';
import type { DirectiveReport, DirectiveResult, VerdictCounts } from '../directives/report';
import type { DirectiveSource, DirectiveType } from '../model/directive';

/** A directive's counts, without its violations, which contain session ids. */
export interface InsightDirective
  extends VerdictCounts, Pick<DirectiveResult, 'id' | 'type' | 'description' | 'baseline' | 'weeks'> {
  source: DirectiveSource | null;
  clients: (VerdictCounts & { client: string; title: string })[];
}

export interface DirectiveSummary {
  /** The most violated first, then the most often applicable. */
  directives: InsightDirective[];
  /** The number of instructions for which no check was found. */
  uncheckedLineCount: number;
}

const GENERIC_DESCRIPTIONS: Record<DirectiveType, string> = {
  command_avoided: 'Do not run a command.',
  path_avoided: 'Do not edit a path.',
  command_before_commit: 'Run a command before publishing a change.',
  command_after_edit: 'Run a command after an edit.',
  doc_before_edit: 'Read a doc before an edit.',
  edited_together: 'Edit files together.',
  commit_message: 'Follow a commit message format.',
  text_avoided: 'Do not add certain text.',
  skill_used: 'Use a skill for a topic.',
  route_followed: 'Read the docs of a topic.',
  tests_before_commit: 'Get a passing test run before a commit.',
};

export function summarizeDirectives(report: DirectiveReport | undefined): DirectiveSummary {
  const { directives = [], uncheckedLines = [] } = report ?? {};
  const rows = directives.map((directive): InsightDirective => {
    const { id, type, description, source, followedCount, violatedCount, unknownCount, baseline, weeks } = directive;
    const clients = directive.clients.map((counts) => ({ ...counts, title: getClientDisplayName(counts.client) }));
    const counts = { followedCount, violatedCount, unknownCount };
    return { id, type, description, source: source ?? null, ...counts, baseline, clients, weeks };
  });
  return {
    directives: rows.sort(
      (a, b) =>
        b.violatedCount - a.violatedCount || b.followedCount - a.followedCount || b.unknownCount - a.unknownCount,
    ),
    uncheckedLineCount: uncheckedLines.length,
  };
}

/** Replaces the description and the id of each directive, because both may contain a command. */
export function anonymizeDirectives(directives: InsightDirective[]): InsightDirective[] {
  return directives.map((directive, index) => ({
    ...directive,
    id: String(index + 1),
    description: GENERIC_DESCRIPTIONS[directive.type],
  }));
}
