import { DIRECTORY_LABEL_HEIGHT_PX, type HeatMapTile } from './heat-layout';

export interface Direction {
  isVertical: boolean;
  sign: 1 | -1;
}

export const DIRECTION_BY_KEY: Record<string, Direction> = {
  ArrowLeft: { isVertical: false, sign: -1 },
  ArrowRight: { isVertical: false, sign: 1 },
  ArrowUp: { isVertical: true, sign: -1 },
  ArrowDown: { isVertical: true, sign: 1 },
};

/** Returns the nearest of `tiles` in `direction` that is level with `origin`; undefined at the edge of the map. */
export function findAdjacentTile(tiles: HeatMapTile[], origin: HeatMapTile, direction: Direction) {
  const originBounds = getBounds(origin, direction);
  const candidates = tiles.flatMap((tile) => {
    const { start, crossStart, crossEnd } = getBounds(tile, direction);
    const gap = start - originBounds.end;
    const overlap = Math.min(crossEnd, originBounds.crossEnd) - Math.max(crossStart, originBounds.crossStart);
    return tile !== origin && gap >= 0 && overlap > 0 ? { tile, gap, crossStart } : [];
  });
  return candidates.sort((a, b) => a.gap - b.gap || a.crossStart - b.crossStart)[0]?.tile;
}

/** Returns the extent of `tile` along and across `direction`. A group is represented by its label. */
function getBounds({ shape, left, top, width, height }: HeatMapTile, { isVertical, sign }: Direction) {
  const horizontal = [left, left + width] as const;
  const vertical = [top, top + (shape === 'group' ? DIRECTORY_LABEL_HEIGHT_PX : height)] as const;
  const [[min, max], [crossStart, crossEnd]] = isVertical ? [vertical, horizontal] : [horizontal, vertical];
  return { start: sign > 0 ? min : -max, end: sign > 0 ? max : -min, crossStart, crossEnd };
}
