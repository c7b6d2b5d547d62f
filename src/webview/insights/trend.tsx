import type { Insights } from '../../core/insights/insights';
import type { ComparedNote, TrendPeriod } from '../../core/insights/trend';
import { formatCount } from '../../core/text/format';
import {
  COMPARISON_DISCLAIMER,
  describeCounts,
  formatRatio,
  getInconclusiveReason,
} from '../../presentation/insights-messages';
import { EmptyState, formatDate, Section } from './components';
import { ActionButton } from './editor-context';
import { TrendChart } from './trend-chart';

export function Trend({ insights: { trend, notes, now } }: { insights: Insights }) {
  return (
    <div class="split">
      <Section title="Trend" hint={trend[0] && (trend[0].days === 7 ? 'By week' : 'By day (UTC)')}>
        {trend.length === 0 ? (
          <EmptyState>The chart starts with the first doc that an agent reads.</EmptyState>
        ) : (
          <>
            <TrendChart trend={trend} notes={notes} now={Date.parse(now)} />
            <p class="legend" aria-hidden="true">
              <span>
                <i class="swatch reads" /> Reads
              </span>
              <span>
                <i class="swatch searches" /> Searches
              </span>
              <span>
                <i class="swatch ratio" /> Hunting ratio: searches ÷ reads
              </span>
              {trend.some(({ small }) => small) && (
                <span>
                  <i class="swatch ratio low-sample" /> Too few events to judge
                </span>
              )}
            </p>
            <TrendTable trend={trend} />
          </>
        )}
      </Section>
      <NoteList notes={notes} />
    </div>
  );
}

function TrendTable({ trend }: { trend: TrendPeriod[] }) {
  return (
    <details>
      <summary>The figures</summary>
      <table>
        <thead>
          <tr>
            <th>Period</th>
            <th class="number">Reads</th>
            <th class="number">Searches</th>
            <th class="number">Hunting ratio</th>
          </tr>
        </thead>
        <tbody>
          {trend.toReversed().map(({ period, reads, searches, huntingRatio, small }) => (
            <tr key={period}>
              <td>
                {period} {small && <span class="muted">too few events to judge</span>}
              </td>
              <td class="number">{formatCount(reads)}</td>
              <td class="number">{formatCount(searches)}</td>
              <td class="number">{formatRatio(huntingRatio)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

function NoteList({ notes }: { notes: ComparedNote[] }) {
  const addNoteButton = (
    <ActionButton isLinkStyle modifiesProject message={{ kind: 'addNote' }}>
      Add note
    </ActionButton>
  );
  return (
    <Section title="Notes" actions={addNoteButton}>
      {notes.length === 0 ? (
        <EmptyState>
          Add a note when you change the docs, and the hunting ratio before and after it shows here.
        </EmptyState>
      ) : (
        <>
          <ol class="cards notes" tabIndex={0} aria-label="Notes, newest first">
            {notes.map((note, index) => <NoteItem key={index} note={note} number={index + 1} />).reverse()}
          </ol>
          <p class="footnote">{COMPARISON_DISCLAIMER}</p>
        </>
      )}
    </Section>
  );
}

function NoteItem({ note, number }: { note: ComparedNote; number: number }) {
  const { at, text } = note;
  const reason = getInconclusiveReason(note);
  return (
    <li>
      <span class="badge">{number}</span>
      <div>
        <p>{text}</p>
        {reason && <p class="muted">{reason}</p>}
        <dl class="comparison">
          {(['before', 'after'] as const).map((side) => (
            <div key={side} title={`The ${note[side].days} days ${side} the note`}>
              <dt>{side}</dt>
              <dd>
                {!reason && <strong>{formatRatio(note[side].huntingRatio)}</strong>} {describeCounts(note[side])}
              </dd>
            </div>
          ))}
        </dl>
        <p class="note-actions">
          <span class="muted">{formatDate(at)}</span>
          <ActionButton isLinkStyle modifiesProject message={{ kind: 'editNote', note: { at, text } }}>
            Edit
          </ActionButton>
          <ActionButton isLinkStyle modifiesProject message={{ kind: 'removeNote', note: { at, text } }}>
            Remove
          </ActionButton>
        </p>
      </div>
    </li>
  );
}
