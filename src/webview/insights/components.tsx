import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { getHeatLevel } from '../../core/insights/heat';
import { formatHeat } from '../../presentation/insights-messages';

interface SectionProps {
  title: string;
  /** A short explanation of the section's values. */
  hint?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, hint, actions, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} tabIndex={-1}>
      <header>
        <h2 id={id}>{title}</h2>
        {hint && <span class="muted">{hint}</span>}
        <span class="actions">{actions}</span>
      </header>
      {children}
    </section>
  );
}

export function EmptyState({ children }: { children: ComponentChildren }) {
  return <p class="empty">{children}</p>;
}

/** A bar that visualizes a value that is printed beside it. */
export function Meter({ fraction }: { fraction: number }) {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${fraction * 100}%` }} />
    </span>
  );
}

export function HeatIndicator({ heat }: { heat: number }) {
  return (
    <span class="heat">
      {formatHeat(heat)}
      <span class="heat-cells" aria-hidden="true">
        {[1, 2, 3, 4, 5].map((level) => (
          <i key={level} class={level <= getHeatLevel(heat) ? 'filled' : undefined} />
        ))}
      </span>
    </span>
  );
}

// Trend periods are UTC days; a note's date is in the user's time zone.
const DAY_FORMAT = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const DATE_FORMAT = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
export const formatDay = (timestamp: number): string => DAY_FORMAT.format(timestamp);
export const formatDate = (isoDate: string): string => DATE_FORMAT.format(Date.parse(isoDate));

/** Tracks the size of the element to which the returned `ref` is attached. */
export function useElementSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    // A hidden panel has zero width. Retaining the last size preserves the rendered elements, and therefore the focus.
    const updateSize = () =>
      element.clientWidth && setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(updateSize);
    observer.observe(element);
    updateSize();
    return () => observer.disconnect();
  }, []);
  return { ref, ...size };
}
