import { getClientDisplayName } from '../../clients/definitions';
import type { ClientFileLoad } from '../../docs/loading';
import type { AnalysisContext } from '../../findings/analysis/analysis-context';
import { findLimitViolations } from '../../findings/analysis/instruction-limits';
import {
  listRootLoads,
  measureLaunchCosts,
  measureSkillListing,
  type LaunchCost,
} from '../../findings/analysis/launch-cost';
import { formatCount } from '../../text/format';
import { listLaunchSavings, type LaunchSaving } from './launch-savings';
import { measureLaunchSections, type LaunchSection } from './launch-sections';
import { applyLoggedLaunch } from './logged-launch';
import type { PersonalFile } from './personal-files';

export type { PersonalFile };

export interface ContextFile {
  path: string;
  /** Why the file is loaded, such as "imported by CLAUDE.md" or "skill description". */
  via: string;
  /** See `estimateTokens`. */
  tokens: number;
  /** Empty for a personal file or a description. */
  sections: LaunchSection[];
  /** Whether this is a user-level file outside the project. If so, `path` is absolute. */
  isPersonal?: boolean;
}

/** The context that one client loads into every session before the first prompt. */
export interface ClientContext {
  client: string;
  title: string;
  tokens: number;
  files: ContextFile[];
  /** Skills and subagents that no session of this client used. Empty if the client has no sessions. */
  neverUsed: { kind: 'skill' | 'subagent'; name: string; path: string }[];
  /** One sentence for each file that the client truncates or that exceeds its recommended size. */
  warnings: string[];
  /** Sorted by descending tokens. */
  savings: LaunchSaving[];
}

/** Returns one entry for each client that loads a file in this project. */
export function computeLaunchContext(context: AnalysisContext, personalFiles: PersonalFile[]): ClientContext[] {
  const { docSet, settings } = context;
  const violations = findLimitViolations(docSet);
  const launchPaths = new Set(docSet.loads.flatMap(({ path, atLaunch }) => (atLaunch ? [path] : [])));
  const configuredCosts = [...(settings.alwaysLoadedPattern?.filterPaths([...docSet.docs.keys()]) ?? [])]
    .filter((path) => !launchPaths.has(path))
    .map((path) => ({ path, via: 'TT_ALWAYS_LOADED_REGEX', bytes: docSet.docs.get(path)!.size }));
  const sessionClients = new Set(context.usageSummary.listSessions().map(({ client }) => client));

  return [...docSet.clients].flatMap(([client, loading]) => {
    const title = getClientDisplayName(client);
    const loads = listRootLoads(loading, docSet);
    const personalCosts = personalFiles.filter((file) => file.client === client);
    // Several clients share a directory of personal skills, so a skill does not show that this one is installed.
    const isInUse =
      loading.isInUse || sessionClients.has(client) || personalCosts.some((cost) => !cost.isSkillDescription);
    if (!isInUse) return [];
    const predictedCosts = measureLaunchCosts(loads, docSet);
    const projectCosts = applyLoggedLaunch(context, client, predictedCosts).sort((a, b) => b.bytes - a.bytes);
    if (loads.length + projectCosts.length + personalCosts.length === 0) return [];

    const { maxDescriptionLength = 0, maxTotalLength = Infinity } = loading.rules.skillListing ?? {};
    const { descriptionBytes, listedFraction, getTokens } = measureSkillListing(loading, [
      ...personalCosts,
      ...projectCosts,
    ]);
    const launchFiles = loads
      .filter(({ path, atLaunch }) => atLaunch && projectCosts.some((cost) => cost.path === path))
      .map((load) => {
        const doc = docSet.pages.get(load.path)!;
        return { doc, load, sections: measureLaunchSections(doc, load) };
      });
    const toContextFile = (cost: LaunchCost): ContextFile => ({
      path: cost.path,
      via: cost.via,
      tokens: getTokens(cost),
      sections: launchFiles.find(({ doc }) => doc.path === cost.path)?.sections ?? [],
    });
    const files = [
      ...personalCosts.map((cost) => ({ ...toContextFile(cost), isPersonal: true })),
      ...[...projectCosts, ...configuredCosts].map(toContextFile),
    ];
    const warnings = [
      ...violations.filter((violation) => violation.client === client).map(({ message }) => message),
      ...personalCosts.flatMap(({ warning }) => warning ?? []),
      ...loads
        .filter(({ description }) => description?.isTruncated)
        .map(
          ({ path }) =>
            `${title} lists only the first ${formatCount(maxDescriptionLength)} characters of the description of ${path}.`,
        ),
    ];
    if (listedFraction < 1) {
      warnings.push(
        `Skill descriptions come to ${formatCount(descriptionBytes)} bytes; with its default context window, ${title} lists only about ${formatCount(maxTotalLength)}.`,
      );
    }
    const tokens = files.reduce((sum, file) => sum + file.tokens, 0);
    const neverUsed = sessionClients.has(client) ? listUnusedDefinitions(client, loads, context) : [];
    const unusedSavings = neverUsed.flatMap(({ kind, name, path }): LaunchSaving[] => {
      const message = `Move the ${kind} ${name} out of its directory, if it is not needed: no session used it`;
      const file = files.find((candidate) => candidate.path === path);
      return file ? [{ action: 'move', path, line: 1, tokens: file.tokens, message }] : [];
    });
    const savings = [...listLaunchSavings(launchFiles, loading, docSet), ...unusedSavings];
    return [
      { client, title, tokens, files, neverUsed, warnings, savings: savings.sort((a, b) => b.tokens - a.tokens) },
    ];
  });
}

function listUnusedDefinitions(
  client: string,
  loads: ClientFileLoad[],
  { usageSummary }: AnalysisContext,
): ClientContext['neverUsed'] {
  const definitions = loads.flatMap(({ kind, path, names }) =>
    names && (kind === 'skill' || kind === 'subagent') ? [{ kind, path, names }] : [],
  );
  if (definitions.length === 0) return [];
  const usedKeys = new Set<string>();
  for (const event of usageSummary.iterateEvents({ kinds: ['skill', 'subagent'] })) {
    if (event.client === client) usedKeys.add(`${event.kind} ${event.subject}`);
  }
  return definitions.flatMap(({ kind, path, names }) =>
    names.some((name) => usedKeys.has(`${kind} ${name}`)) ? [] : [{ kind, name: names[0], path }],
  );
}
