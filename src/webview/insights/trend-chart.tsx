import type { ComparedNote, TrendPeriod } from '../../core/insights/trend';
import { formatCount } from '../../core/text/format';
import { DAY_MS } from '../../core/util/time';
import { describeSample, formatRatio } from '../../presentation/insights-messages';
import { formatDay, useElementSize } from './components';
import { computeNoteMarkers } from './note-markers';

const LEFT_MARGIN_PX = 44;
const COUNT_PLOT_BOUNDS = { top: 26, bottom: 146 };
const RATIO_PLOT_BOUNDS = { top: 184, bottom: 240 };
const CHART_HEIGHT_PX = 262;
/** A slot is the horizontal interval that one period occupies on the time axis. */
const MIN_SLOT_COUNT = 7;
const MIN_SLOT_WIDTH_PX = 10;
const LABEL_WIDTH_PX = 64;

/** Plots counts above and the ratio below, on a shared time axis. It shows as many of the newest periods as fit. */
export function TrendChart({ trend, notes, now }: { trend: TrendPeriod[]; notes: ComparedNote[]; now: number }) {
  const { ref, width } = useElementSize();
  const { periodMs, startTime, slotCount } = computeTimeAxis(
    trend,
    notes,
    now,
    Math.floor((width - LEFT_MARGIN_PX) / MIN_SLOT_WIDTH_PX),
  );
  const slotWidth = (width - LEFT_MARGIN_PX) / slotCount;
  const timeToX = (timestamp: number) => LEFT_MARGIN_PX + ((timestamp - startTime) / periodMs) * slotWidth;
  const isInRange = (timestamp: number) => timestamp >= startTime && timestamp < startTime + slotCount * periodMs;
  const periods = trend.filter(({ start }) => isInRange(Date.parse(start)));
  const getCenterX = ({ start }: TrendPeriod) => timeToX(Date.parse(start)) + slotWidth / 2;
  const countScale = createScale(
    COUNT_PLOT_BOUNDS,
    Math.max(2, ...periods.flatMap(({ reads, searches }) => [reads, searches])),
  );
  const significantPeriods = periods.filter(({ small, huntingRatio }) => !small && huntingRatio !== null);
  const ratioScale = createScale(
    RATIO_PLOT_BOUNDS,
    Math.max(
      0.2,
      ...(significantPeriods.length ? significantPeriods : periods).map((period) => period.huntingRatio ?? 0),
    ),
  );
  const positionedNotes = notes.flatMap(({ at, text }, index) =>
    isInRange(Date.parse(at)) ? { number: index + 1, text, x: timeToX(Date.parse(at)) } : [],
  );
  const barWidth = Math.min(20, slotWidth * 0.34);
  const labelInterval = Math.ceil(LABEL_WIDTH_PX / slotWidth);
  const labelTimes = Array.from(
    { length: Math.ceil(slotCount / labelInterval) },
    (_, index) => startTime + (index * labelInterval + 0.5) * periodMs,
  );

  return (
    <div ref={ref} class="chart">
      {width > 0 && (
        <svg
          width={width}
          height={CHART_HEIGHT_PX}
          role="img"
          aria-label="Reads, searches and hunting ratio over time. The figures follow as a table."
        >
          {[0, countScale.axisMax / 2, countScale.axisMax].filter(Number.isInteger).map((tick) => (
            <GridLine key={tick} y={countScale.toY(tick)} label={formatCount(tick)} />
          ))}
          {[0, ratioScale.axisMax].map((tick) => (
            <GridLine key={`ratio ${tick}`} y={ratioScale.toY(tick)} label={formatRatio(tick)} />
          ))}
          {labelTimes
            .filter((timestamp) => timeToX(timestamp) < width - 20)
            .map((timestamp) => (
              <text key={timestamp} x={timeToX(timestamp)} y={CHART_HEIGHT_PX - 4} text-anchor="middle">
                {formatDay(timestamp - periodMs / 2)}
              </text>
            ))}
          <text x={LEFT_MARGIN_PX} y={RATIO_PLOT_BOUNDS.top - 7}>
            Hunting ratio
          </text>
          <polyline
            class="ratio-line"
            points={significantPeriods
              .map((period) => `${getCenterX(period)},${ratioScale.toY(period.huntingRatio!)}`)
              .join(' ')}
          />
          {periods.map((period) => (
            <g key={period.start} class="period">
              <title>{`${period.days === 7 ? 'Week of ' : ''}${formatDay(Date.parse(period.start))}: ${describeSample(period)}`}</title>
              <rect
                class="hover-target"
                x={getCenterX(period) - slotWidth / 2}
                y={COUNT_PLOT_BOUNDS.top}
                width={slotWidth}
                height={RATIO_PLOT_BOUNDS.bottom - COUNT_PLOT_BOUNDS.top}
              />
              {(['reads', 'searches'] as const).map((kind, barIndex) => (
                <rect
                  key={kind}
                  class={kind}
                  x={getCenterX(period) + (barIndex ? 0.5 : -barWidth - 0.5)}
                  y={countScale.toY(period[kind])}
                  width={barWidth}
                  height={COUNT_PLOT_BOUNDS.bottom - countScale.toY(period[kind])}
                  rx="1.5"
                />
              ))}
              {period.huntingRatio !== null && (
                <circle
                  class={period.small ? 'ratio low-sample' : 'ratio'}
                  cx={getCenterX(period)}
                  cy={ratioScale.toY(period.huntingRatio)}
                  r="3"
                />
              )}
            </g>
          ))}
          {computeNoteMarkers(positionedNotes, width - 1).map((marker) => (
            <g key={marker.label} class="note-marker" transform={`translate(${marker.x})`}>
              <title>{marker.notes.map(({ text }) => text).join('\n')}</title>
              <line y1="18" y2={RATIO_PLOT_BOUNDS.bottom} />
              <rect x={-marker.width / 2} y="1" width={marker.width} height="18" rx="9" />
              <text y="14" text-anchor="middle">
                {marker.label}
              </text>
            </g>
          ))}
        </svg>
      )}
    </div>
  );
}

function GridLine({ y, label }: { y: number; label: string }) {
  return (
    <g>
      <line class="grid" x1={LEFT_MARGIN_PX} x2="100%" y1={y} y2={y} />
      <text x={LEFT_MARGIN_PX - 8} y={y + 4} text-anchor="end">
        {label}
      </text>
    </g>
  );
}

/**
 * The axis ends at the newest period or note. Future timestamps are ignored, so that they do not move the other data
 * out of view.
 */
function computeTimeAxis(trend: TrendPeriod[], notes: ComparedNote[], now: number, maxSlotCount: number) {
  const periodMs = trend[0]!.days * DAY_MS;
  const oldestTime = Date.parse(trend[0]!.start);
  const timestamps = [...trend.map(({ start }) => start), ...notes.map(({ at }) => at)].map(Date.parse);
  const pastTimestamps = timestamps.filter((timestamp) => timestamp >= oldestTime && timestamp <= now);
  const lastSlotIndex = Math.floor(
    (Math.max(...(pastTimestamps.length ? pastTimestamps : timestamps)) - oldestTime) / periodMs,
  );
  const slotCount = Math.max(MIN_SLOT_COUNT, Math.min(lastSlotIndex + 1, maxSlotCount));
  return { periodMs, slotCount, startTime: oldestTime + (lastSlotIndex + 1 - slotCount) * periodMs };
}

/**
 * Creates a linear scale from values to y coordinates between `bottom` and `top`. Its domain is 0 to `axisMax`:
 * `maxValue` rounded up to one significant digit (1, 2, 3, 4, 6 or 8). Larger values are clamped to `top`.
 */
function createScale({ top, bottom }: typeof COUNT_PLOT_BOUNDS, maxValue: number) {
  const unit = 10 ** Math.floor(Math.log10(maxValue));
  const axisMax = unit * ([1, 2, 3, 4, 6, 8].find((factor) => factor * unit >= maxValue) ?? 10);
  return { axisMax, toY: (value: number) => bottom - Math.min(1, value / axisMax) * (bottom - top) };
}
