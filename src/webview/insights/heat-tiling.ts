import { treemapSquarify, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { HeatMapNode } from './heat-tree';

/** Width divided by height of a tile. It is above 1 because labels are wider than they are tall. */
const TILE_ASPECT_RATIO = 2.6;
/** The size from which a group of unread docs can be a column of its own, and still show its label. */
const MIN_COLUMN_WIDTH_PX = 68;

type LayoutNode = HierarchyRectangularNode<HeatMapNode>;

const squarify = treemapSquarify.ratio(1);

/** Positions the children of `directory` in the given bounds. */
export function tileWideRectangles(directory: LayoutNode, x0: number, y0: number, x1: number, y1: number): void {
  let children = directory.children!;
  let value = directory.value!;
  // `squarify` expects descending sizes. A large last node would reduce the preceding one to a sliver.
  const unreadGroup = children.find((child) => child.data.isUnreadGroup);
  const columnWidth = ((x1 - x0) * (unreadGroup?.value ?? 0)) / value;
  if (unreadGroup && columnWidth >= MIN_COLUMN_WIDTH_PX) {
    const columnLeft = x1 - columnWidth;
    Object.assign(unreadGroup, { x0: columnLeft, y0, x1, y1 });
    children = children.filter((child) => child !== unreadGroup);
    value -= unreadGroup.value!;
    x1 = columnLeft;
  }
  // The area is stretched vertically, so that squares become wide tiles when scaled back.
  squarify({ children, value } as LayoutNode, x0, y0 * TILE_ASPECT_RATIO, x1, y1 * TILE_ASPECT_RATIO);
  for (const child of children) {
    child.y0 /= TILE_ASPECT_RATIO;
    child.y1 /= TILE_ASPECT_RATIO;
  }
}
