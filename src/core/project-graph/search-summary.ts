import type { MemoryEntry } from '../search/entries/entry';
import type { ProjectEvidence, SearchSummary } from '../search/query/summary';
import type { ProjectLabeler } from '../storage/project-labels';
import { formatPlural } from '../text/format';
import type { ProjectGraph } from './graph';
import { formatLibraryRequirements, type LibraryRequirements, type LibraryUsage } from './library-usage';
import { suggestNextStep, toCitation } from './next-step';
import { getActivityRank, readProjectActivity, type ProjectNode } from './node';
import { findRelatedProjects, type UnlabeledEvidence } from './related-projects';

const MAX_PROJECT_COUNT = 5;
const MAX_LIST_ITEM_COUNT = 3;

export interface SearchSummaryInput {
  /** The query's words, without its filters. */
  text: string;
  /** The top matches, best first. Empty if none of them covers the query. */
  hits: MemoryEntry[];
  getLabel: ProjectLabeler;
  /** For a search limited to some projects: returns whether the summary may include `project`. */
  includesProject?: (project: { name: string; path: string }) => boolean;
}

/** Returns `null` if there is nothing to summarize. Reads only the stored graph, which may be empty. */
export function summarizeSearch(graph: ProjectGraph, input: SearchSummaryInput): SearchSummary | null {
  const { text, hits, getLabel, includesProject = () => true } = input;
  if (text.trim() === '') return null;
  const nodes = [...graph.readNodes().values()].filter(includesProject);
  const now = graph.host.now();
  // Without a hit that covers the query, the graph must cover it alone.
  const relatedProjects = findRelatedProjects(nodes, text, now, hits.length > 0 ? 0.5 : 1);
  const projects = collectProjectEvidence(hits, relatedProjects, nodes, now)
    .slice(0, MAX_PROJECT_COUNT)
    .map((project) => ({ ...project, label: getLabel(project) }));
  if (projects.length === 0 && hits.length === 0) return null;

  const guidanceHits = selectBestHitPerFile(hits.filter(({ source }) => source === 'rules' || source === 'skills'));
  const ledgerHits = hits.filter(({ source }) => source === 'ledger');
  return {
    overview: formatOverview(projects, hits),
    projects,
    guidance: guidanceHits.slice(0, MAX_LIST_ITEM_COUNT).map((hit) => ({ text: hit.summary, source: toCitation(hit) })),
    ledger: ledgerHits
      .slice(0, MAX_LIST_ITEM_COUNT)
      .map((hit) => ({ text: formatSummaryWithStatus(hit), source: toCitation(hit) })),
    nextStep: suggestNextStep(hits, projects, getLabel),
  };
}

/** Summarizes the answer to `uses:` or "which projects use…". With `isScoped`, only the open project was searched. */
export function summarizeLibraryUsage(
  requirements: LibraryRequirements,
  usages: LibraryUsage[],
  isScoped: boolean,
  getLabel: ProjectLabeler,
): SearchSummary {
  const projects = usages.map((usage) => ({ ...toUsageEvidence(usage), label: getLabel(usage) }));
  const libraryList = formatLibraryRequirements(requirements);
  const subject = usages.length === 0 ? 'No project that was searched' : formatPlural(usages.length, 'project');
  const overview = isScoped
    ? `This project${usages.length > 0 ? ' uses' : "'s manifests do not name"} ${libraryList}. Other projects were not searched.`
    : `${subject} ${usages.length > 1 ? 'use' : 'uses'} ${libraryList}.`;
  return { overview, projects, guidance: [], ledger: [], nextStep: suggestNextStep([], projects, getLabel) };
}

function toUsageEvidence({ libraries, ...project }: LibraryUsage): UnlabeledEvidence {
  const text = `uses ${libraries.map(({ name }) => name).join(' and ')}`;
  return { ...project, text, source: libraries[0] ? toCitation({ ...libraries[0], line: 1 }) : null };
}

/**
 * Returns each project with its best hit: first projects with memory hits, then those with only doc hits, then those
 * matched only by the graph.
 */
function collectProjectEvidence(
  hits: MemoryEntry[],
  graphEvidence: UnlabeledEvidence[],
  nodes: ProjectNode[],
  now: number,
) {
  const projectHits = hits.filter(({ project, projectRoot }) => projectRoot !== null || project !== 'global');
  const hitsByProject = Map.groupBy(projectHits, ({ project, projectRoot }) => projectRoot ?? project);
  const nodeByPath = new Map(nodes.map((node) => [node.path, node]));
  const toProjectEvidence = (hit: MemoryEntry): UnlabeledEvidence => {
    const { project: name, projectRoot: root, type } = hit;
    const node = nodeByPath.get(root ?? '');
    // A project without a node may be on another machine, so it is not reported as deleted.
    const activity = node ? readProjectActivity(node, now) : { status: null, exists: true };
    return {
      name,
      root,
      ...activity,
      text: `${type}: ${formatSummaryWithStatus(hit)}`,
      source: toCitation(hit),
    };
  };
  const bestHits = [...hitsByProject.values()].map(
    (group) => group.find(({ source }) => source !== 'docs') ?? group[0]!,
  );
  return [
    bestHits.filter(({ source }) => source !== 'docs').map(toProjectEvidence),
    bestHits.filter(({ source }) => source === 'docs').map(toProjectEvidence),
    graphEvidence.filter(({ root }) => !hitsByProject.has(root!)),
  ].flatMap((tier) => tier.sort((a, b) => getActivityRank(a) - getActivityRank(b)));
}

const formatSummaryWithStatus = ({ summary, status }: MemoryEntry) => (status ? `${summary} (${status})` : summary);

const selectBestHitPerFile = (hits: MemoryEntry[]) =>
  [...Map.groupBy(hits, (hit) => hit.fullPath).values()].map(([bestHit]) => bestHit!);

function formatOverview(projects: ProjectEvidence[], hits: MemoryEntry[]): string {
  if (projects.length === 0) return 'Found only in files that belong to no project.';
  const newestDate = hits
    .flatMap(({ date }) => date ?? [])
    .sort()
    .at(-1);
  const topLabels = projects.slice(0, MAX_LIST_ITEM_COUNT).map(({ label }) => label);
  return `The best evidence is in ${topLabels.join(', ')}.${newestDate ? ` The newest strong match is from ${newestDate}.` : ''}`;
}
