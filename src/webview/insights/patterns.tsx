import type { Insights } from '../../core/insights/insights';
import type { TaskCluster } from '../../core/insights/patterns/clusters';
import type { OutcomeStats } from '../../core/insights/patterns/outcomes';
import { formatCount, formatPlural } from '../../core/text/format';
import {
  describeOutcome,
  describeSubagent,
  formatDirectoryLabel,
  OUTCOME_DISCLAIMER,
} from '../../presentation/insights-messages';
import { Section } from './components';
import { DocLink } from './editor-context';
import { RankedList } from './ranked-list';

const MAX_LISTED_CLUSTER_DOC_COUNT = 4;

/** Usage patterns: searches, task clusters, doc pairs, skills, subagents and outcomes. */
export function UsagePatterns({ insights }: { insights: Insights }) {
  const { hunting, clusters, pairs, skills, subagents, outcomes } = insights;
  return (
    <div class="columns">
      <div class="stack">
        <Section title="Where agents hunt" hint="Searches for docs, by folder">
          <RankedList
            emptyMessage="No agent has had to search for a doc."
            rows={hunting.map(({ path, searches, sessions }) => ({
              key: path,
              label: formatDirectoryLabel(path),
              value: searches,
              valueText: `${formatCount(searches)} in ${formatPlural(sessions, 'session')}`,
            }))}
          />
        </Section>
        <Section title="Read together" hint="Pairs that may belong side by side">
          <RankedList
            emptyMessage="Pairs appear once a task reads two docs."
            rows={pairs.map(({ docs, tasks }) => ({
              key: docs.join(),
              label: docs.map((path) => <DocLink key={path} path={path} />),
              value: tasks,
              valueText: formatPlural(tasks, 'task'),
            }))}
          />
        </Section>
      </div>
      <div class="stack">
        <Section title="Task clusters" hint="Tasks that used nearly the same docs">
          <RankedList
            emptyMessage="Clusters appear once two tasks use nearly the same docs."
            rows={clusters
              .filter(({ tasks }) => tasks > 1)
              .map((cluster) => ({
                key: [...cluster.docs, ...cluster.skills].join(),
                label: <ClusterMembers {...cluster} />,
                value: cluster.tasks,
                valueText: formatPlural(cluster.tasks, 'task'),
              }))}
          />
        </Section>
        <Section title="Skills">
          <RankedList
            emptyMessage="No skill has been used."
            rows={skills.map(({ name, uses, sessions }) => ({
              key: name,
              label: name,
              value: uses,
              valueText: `${formatPlural(uses, 'use')} in ${formatPlural(sessions, 'session')}`,
            }))}
          />
        </Section>
        <Section title="Subagents">
          <RankedList
            emptyMessage="No subagent has been started."
            rows={subagents.map(({ name, runs, reads }) => ({
              key: name,
              label: name,
              value: runs,
              valueText: describeSubagent({ runs, reads }),
            }))}
          />
        </Section>
      </div>
      {outcomes && (
        <>
          <OutcomeSection title="Committed" outcome={outcomes.committed} />
          <OutcomeSection title="Abandoned" outcome={outcomes.abandoned} />
        </>
      )}
    </div>
  );
}

function ClusterMembers({ docs, skills }: TaskCluster) {
  const unlistedDocs = docs.slice(MAX_LISTED_CLUSTER_DOC_COUNT);
  const suffixParts = [
    ...(unlistedDocs.length ? [formatPlural(unlistedDocs.length, 'more doc')] : []),
    ...skills.map((name) => `the ${name} skill`),
  ];
  return (
    <>
      {docs.slice(0, MAX_LISTED_CLUSTER_DOC_COUNT).map((path) => (
        <DocLink key={path} path={path} />
      ))}
      <span class="muted" title={unlistedDocs.join('\n')}>
        {suffixParts.length > 0 && docs.length > 0 && 'and '}
        {suffixParts.join(', ')}
      </span>
    </>
  );
}

function OutcomeSection({ title, outcome }: { title: string; outcome: OutcomeStats }) {
  return (
    <Section title={title} hint={describeOutcome(outcome)}>
      <RankedList
        emptyMessage="No doc was read in such a session."
        rows={outcome.docs.map(({ path, sessions }) => ({
          key: path,
          label: <DocLink path={path} />,
          value: sessions,
          valueText: `read in ${formatCount(sessions)}`,
        }))}
      />
      <p class="footnote">Experimental. {OUTCOME_DISCLAIMER}</p>
    </Section>
  );
}
