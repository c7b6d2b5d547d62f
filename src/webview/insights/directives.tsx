import { useState } from 'preact/hooks';
import type { DirectiveSummary, InsightDirective } from '../../core/insights/directive-summary';
import { formatCount, formatLocation } from '../../core/text/format';
import { DAY_MS, formatIsoDate } from '../../core/util/time';
import { describeUncheckedLines, describeVerdicts, formatFollowedShare } from '../../presentation/insights-messages';
import { EmptyState, formatDay, Section } from './components';
import { ActionButton, useEditor } from './editor-context';

const INITIAL_ROW_COUNT = 4;
const WEEK_COUNT = 8;

export function DirectiveTable({ directives, uncheckedLineCount }: DirectiveSummary) {
  const [isExpanded, setExpanded] = useState(false);
  const weeks = listRecentWeeks(directives);
  const toggleButton = directives.length > INITIAL_ROW_COUNT && (
    <button class="link" onClick={() => setExpanded(!isExpanded)}>
      {isExpanded ? 'Show fewer' : `Show all ${formatCount(directives.length)}`}
    </button>
  );
  return (
    <Section title="Directives" hint="Sessions that followed each instruction" actions={toggleButton}>
      {directives.length === 0 ? (
        <EmptyState>No instruction can be checked yet. One such as “Use pnpm, not npm” would show here.</EmptyState>
      ) : (
        <table class="directives">
          <thead>
            <tr>
              <th>Instruction</th>
              <th>Followed</th>
              <th>By client</th>
              <th>By week</th>
            </tr>
          </thead>
          <tbody>
            {(isExpanded ? directives : directives.slice(0, INITIAL_ROW_COUNT)).map((directive) => (
              <DirectiveRow key={directive.id} directive={directive} weeks={weeks} />
            ))}
          </tbody>
        </table>
      )}
      <p class="legend">
        {uncheckedLineCount > 0 && <span>{describeUncheckedLines(uncheckedLineCount)}</span>}
        {weeks.length > 0 && (
          <span class="actions" aria-hidden="true">
            <i class="swatch followed" /> Followed <i class="swatch violated" /> Violated
          </span>
        )}
      </p>
    </Section>
  );
}

/** Returns the start dates of the `WEEK_COUNT` weeks up to the newest verdict, so that all rows share one time axis. */
function listRecentWeeks(directives: InsightDirective[]): string[] {
  const newestWeek = directives
    .flatMap(({ weeks }) => weeks.at(-1)?.week ?? [])
    .sort()
    .at(-1);
  if (!newestWeek) return [];
  return Array.from({ length: WEEK_COUNT }, (_, index) =>
    formatIsoDate(Date.parse(newestWeek) - (WEEK_COUNT - 1 - index) * 7 * DAY_MS),
  );
}

function DirectiveRow({ directive, weeks }: { directive: InsightDirective; weeks: string[] }) {
  const { description, source, violatedCount, unknownCount, baseline, clients } = directive;
  const canOpen = useEditor()?.existingDocPaths.has(source?.file ?? '');
  return (
    <tr>
      <td>
        <p>{description.split('`').map((text, index) => (index % 2 === 1 ? <code key={index}>{text}</code> : text))}</p>
        {source && (
          <p class="muted detail">
            {canOpen ? (
              <ActionButton isLinkStyle message={{ kind: 'open', path: source.file, line: source.line }}>
                {formatLocation(source)}
              </ActionButton>
            ) : (
              formatLocation(source)
            )}
          </p>
        )}
      </td>
      {clients.length === 0 ? (
        <td colSpan={3} class="muted">
          No verdict yet
        </td>
      ) : (
        <>
          <td>
            <p class={violatedCount > 0 ? 'has-violations' : undefined}>{formatFollowedShare(directive)}</p>
            {unknownCount > 0 && <p class="muted detail">{formatCount(unknownCount)} unknown</p>}
            {baseline.followedCount + baseline.violatedCount > 0 && (
              <p class="muted detail" title="In the sessions before the line was written">
                before: {formatFollowedShare(baseline)}
              </p>
            )}
          </td>
          <td>
            {clients.map((counts) => (
              <p key={counts.client} class="client-share detail" title={describeVerdicts(counts)}>
                <span class="muted">{counts.title}</span> {formatFollowedShare(counts)}
              </p>
            ))}
          </td>
          <td>
            <WeekBars directive={directive} weeks={weeks} />
          </td>
        </>
      )}
    </tr>
  );
}

/** One bar per week, divided in proportion to the verdicts. */
function WeekBars({ directive, weeks }: { directive: InsightDirective; weeks: string[] }) {
  const bars = weeks.map((week) => {
    const counts = directive.weeks.find((candidate) => candidate.week === week);
    return { week, counts, label: counts && `Week of ${formatDay(Date.parse(week))}: ${describeVerdicts(counts)}` };
  });
  return (
    <span
      class="week-bars"
      role="img"
      aria-label={bars.flatMap(({ label }) => label ?? []).join('. ') || 'No recent verdict'}
    >
      {bars.map(({ week, counts, label }) => (
        <span key={week} title={label}>
          {counts &&
            (['violated', 'unknown', 'followed'] as const).map((verdict) => (
              <i key={verdict} class={verdict} style={{ flexGrow: counts[`${verdict}Count`] }} />
            ))}
        </span>
      ))}
    </span>
  );
}
