import { useState } from 'preact/hooks';
import { formatClientNames } from '../../core/clients/definitions';
import type { Health } from '../../core/insights/health';
import type { Insights } from '../../core/insights/insights';
import { describeMissingSessions, describeTotals, MATURITY_LABELS } from '../../presentation/insights-messages';
import { ClientPicker } from './clients';
import { formatDate, Meter } from './components';
import { ActionButton } from './editor-context';

export function PageHeader({ insights }: { insights: Insights }) {
  const { project, since, now } = insights;
  return (
    <header>
      <h1>{project.name}</h1>
      <span class="muted">{since ? `${formatDate(since)} – ${formatDate(now)}` : formatDate(now)}</span>
      <span class="actions">
        <ClientPicker insights={insights} />
        <ActionButton isLinkStyle message={{ kind: 'export' }}>
          Export as HTML
        </ActionButton>
      </span>
    </header>
  );
}

/** The health score of the docs, and the amount of usage data that it is based on. */
export function HealthSummary({ insights }: { insights: Insights }) {
  const { health, maturity, totals } = insights;
  return (
    <section class="health" aria-label="Health">
      <div class="health-summary">
        <ScoreRing health={health} />
        <div>
          <h2>{health ? `Health ${health.score} of 100` : 'No grade yet'}</h2>
          <p class="muted">
            {MATURITY_LABELS[maturity].name}. {MATURITY_LABELS[maturity].description}
          </p>
        </div>
      </div>
      {health ? <ScoreBreakdown health={health} /> : <NextStep insights={insights} />}
      <ol class="totals" aria-label="Totals">
        {describeTotals(totals).map((totalText, index) => (
          <li key={index}>
            <strong>{totalText.split(' ', 1)}</strong>
            {totalText.slice(totalText.indexOf(' '))}
          </li>
        ))}
      </ol>
    </section>
  );
}

function ScoreRing({ health }: { health: Health | null }) {
  return (
    <svg
      class={`ring grade-${health?.grade}`}
      viewBox="0 0 64 64"
      role="img"
      aria-label={health ? `Grade ${health.grade}` : 'No grade'}
    >
      <circle cx="32" cy="32" r="29" />
      {health && (
        <circle class="score" cx="32" cy="32" r="29" pathLength="100" stroke-dasharray={`${health.score} 100`} />
      )}
      <text x="32" y="41" text-anchor="middle">
        {health?.grade ?? '–'}
      </text>
    </svg>
  );
}

/** In a narrow pane it starts collapsed, so that the findings are on the first screen. */
function ScoreBreakdown({ health }: { health: Health }) {
  const [isExpanded, setExpanded] = useState(false);
  return (
    <div class="score-breakdown">
      <button class="link" aria-expanded={isExpanded} onClick={() => setExpanded(!isExpanded)}>
        {isExpanded ? 'Hide the parts of the score' : 'Show the parts of the score'}
      </button>
      <ol class="score-components" aria-label={`The parts of the score, from ${health.scope}`}>
        {health.parts.map(({ name, points, outOf, detail }) => (
          <li key={name} class={points >= 0.75 * outOf ? 'good' : points >= 0.45 * outOf ? 'fair' : 'poor'}>
            <span>{name}</span>
            <Meter fraction={points / outOf} />
            <span class="number">
              {points}
              <span class="muted">/{outOf}</span>
            </span>
            <span class="muted">{detail}</span>
          </li>
        ))}
      </ol>
    </div>
  );
}

function NextStep({ insights: { totals, client } }: { insights: Insights }) {
  if (totals.sessions > 0)
    return <p class="next-step">Keep working with your agent as usual. Each session adds evidence.</p>;
  return (
    <div class="next-step">
      <p>
        {describeMissingSessions(client)} Start {client?.title ?? formatClientNames()} here; there is nothing to set up.
      </p>
      <ActionButton message={{ kind: 'demo' }}>Open the demo</ActionButton>{' '}
      <ActionButton message={{ kind: 'doctor' }}>Check the logs</ActionButton>
    </div>
  );
}
