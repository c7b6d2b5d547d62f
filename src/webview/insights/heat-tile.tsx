import { getHeatLevel } from '../../core/insights/heat';
import { formatPlural } from '../../core/text/format';
import { formatHeat } from '../../presentation/insights-messages';
import type { HeatMapTile } from './heat-layout';
import type { HeatMapNode } from './heat-tree';

interface TileButtonProps {
  tile: HeatMapTile;
  /** Whether the Tab key focuses this tile. */
  isTabStop: boolean;
  onFocus: () => void;
  onActivate: (node: HeatMapNode) => void;
}

export function TileButton({ tile, isTabStop, onFocus, onActivate }: TileButtonProps) {
  const { node, label, clickTarget, shape, left, top, width, height } = tile;
  const description = describeNode(node);
  const isSingleLine = height < 34;
  const hasCountLabel =
    label && shape !== 'group' && !node.isUnreadGroup && width >= (isSingleLine ? 60 + 7 * label.length : 60);
  return (
    <button
      class={`tile ${shape} ${shape === 'group' ? '' : getColorClass(node)} ${isSingleLine ? 'single-line' : ''} ${height < 18 ? 'compact' : ''}`}
      style={{ left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` }}
      tabIndex={isTabStop ? 0 : -1}
      title={description}
      aria-label={description}
      onFocus={onFocus}
      onClick={() => onActivate(clickTarget)}
    >
      {label && <span class="tile-name">{label}</span>}
      {hasCountLabel && <span class="tile-count">{formatNodeCount(node)}</span>}
    </button>
  );
}

export function HeatLegend() {
  return (
    <p class="legend" aria-hidden="true">
      <span>
        Cold
        {['cold', 'heat-level-2', 'heat-level-3', 'heat-level-4', 'heat-level-5'].map((colorClass) => (
          <i key={colorClass} class={`swatch ${colorClass}`} />
        ))}
        Hot
      </span>
      <span>
        <i class="swatch untouched" /> Never read
      </span>
      <span>
        <i class="swatch loaded" /> Loaded or mentioned
      </span>
    </p>
  );
}

/** A directory uses the mean heat of its docs, so that a colour has the same meaning on every tile. */
function getColorClass({ docs, heat }: HeatMapNode): string {
  const level = getHeatLevel(heat / docs.length);
  if (level >= 2) return `heat-level-${level}`;
  if (docs.every(({ state }) => state === 'loaded' || state === 'mentioned')) return 'loaded';
  return docs.some(({ reads }) => reads > 0) ? 'cold' : 'untouched';
}

function formatNodeCount({ docs, children }: HeatMapNode): string {
  if (children) return formatPlural(docs.length, 'doc');
  const { reads, state } = docs[0]!;
  return reads > 0 ? formatPlural(reads, 'read') : state === 'loaded' || state === 'mentioned' ? state : '';
}

export function describeNode(node: HeatMapNode): string {
  const { path, docs, heat, children } = node;
  if (node.isUnreadGroup) return `${formatPlural(docs.length, 'unread doc')}${path && ` in ${path}/`}`;
  const untouchedCount = docs.filter(({ state }) => state === 'untouched').length;
  const details = [formatNodeCount(node) || 'never read', heat > 0 && `heat ${formatHeat(heat)}`];
  if (children && untouchedCount > 0) details.push(`${untouchedCount} untouched`);
  return `${children ? (path ? `${path}/` : 'All docs') : path}: ${details.filter(Boolean).join(', ')}`;
}
