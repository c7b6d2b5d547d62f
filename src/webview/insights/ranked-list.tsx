import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { EmptyState, Meter } from './components';

const INITIAL_ROW_COUNT = 5;

export interface RankedRow {
  key: string;
  label: ComponentChildren;
  value: number;
  /** `value`, formatted for display. */
  valueText: string;
}

/** A short list in descending order of value, with a bar for each row. */
export function RankedList({ rows, emptyMessage }: { rows: RankedRow[]; emptyMessage: string }) {
  const [isExpanded, setExpanded] = useState(false);
  if (rows.length === 0) return <EmptyState>{emptyMessage}</EmptyState>;
  const maxValue = Math.max(...rows.map(({ value }) => value)) || 1;
  return (
    <>
      <ol class="ranking">
        {(isExpanded ? rows : rows.slice(0, INITIAL_ROW_COUNT)).map(({ key, label, value, valueText }) => (
          <li key={key}>
            <span>{label}</span>
            <span class="muted number">{valueText}</span>
            <Meter fraction={value / maxValue} />
          </li>
        ))}
      </ol>
      {rows.length > INITIAL_ROW_COUNT && (
        <button class="link footnote" onClick={() => setExpanded(!isExpanded)}>
          {isExpanded ? 'Show fewer' : `Show all ${rows.length}`}
        </button>
      )}
    </>
  );
}
