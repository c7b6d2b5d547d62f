import type { MemoryEntry } from '../search/entries/entry';
import type { Citation, CitedLine, ProjectEvidence } from '../search/query/summary';
import type { ProjectLabeler } from '../storage/project-labels';

/** Advice is based only on the top hits. */
const MAX_CONSIDERED_HIT_COUNT = 5;

/** A conversation has no file that a user could open, so its citation names the session. */
export function toCitation({ file, fullPath, line, session }: Citation): Citation {
  return session === undefined
    ? { file, fullPath, line }
    : { file: `conversation ${session}`, fullPath, line, session };
}

const hasType = (hit: MemoryEntry, type: string) => hit.type.split('/').includes(type);

/**
 * The first rule that applies to any top hit is used, so rules that warn precede those that cite a decision or a fix.
 */
const ADVICE_RULES: [isApplicable: (hit: MemoryEntry) => boolean, formatAdvice: (projectLabel: string) => string][] = [
  [({ status }) => status === 'open', (project) => `Check the problem that is still open in ${project}`],
  [({ status }) => status === 'rolled_back', () => 'See why this was rolled back before you try it again'],
  [(hit) => hasType(hit, 'decision'), (project) => `Start from the decision in ${project}`],
  [(hit) => hasType(hit, 'bugfix') || hit.status === 'resolved', (project) => `Reuse the fix in ${project}`],
  [({ source }) => source === 'rules', () => 'Follow the rule'],
  [({ source }) => source === 'skills', () => 'Use the skill'],
  [() => true, () => 'Read the best match'],
];

export function suggestNextStep(
  hits: MemoryEntry[],
  [firstProject]: ProjectEvidence[],
  getLabel: ProjectLabeler,
): CitedLine | null {
  for (const [isApplicable, formatAdvice] of ADVICE_RULES) {
    const hit = hits.slice(0, MAX_CONSIDERED_HIT_COUNT).find(isApplicable);
    if (!hit) continue;
    // A skill's section heading, such as "Purpose", is meaningless without the skill's name.
    const subject = hit.source === 'skills' && hit.context ? `${hit.context} › ${hit.summary}` : hit.summary;
    return {
      text: `${formatAdvice(getLabel({ name: hit.project, root: hit.projectRoot }))}: ${subject}`,
      source: toCitation(hit),
    };
  }
  return firstProject?.exists ? { text: `See how ${firstProject.label} does it`, source: firstProject.source } : null;
}
