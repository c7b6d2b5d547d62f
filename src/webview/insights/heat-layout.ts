import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { InsightDoc } from '../../core/insights/doc-classification';
import { formatCount } from '../../core/text/format';
import { compareText } from '../../core/util/collections';
import { tileWideRectangles } from './heat-tiling';
import { createLeaf, hasReads, toPathPrefix, type HeatMapNode } from './heat-tree';

export const DIRECTORY_LABEL_HEIGHT_PX = 20;
// Areas are in square pixels.
const MIN_LABELED_DOC_AREA = 2200;
const MIN_CLICK_TARGET_AREA = 250;
const MIN_DOC_AREA = 12;
const MIN_NESTED_DIRECTORY_AREA = 14_000;
/** The map enlarges one of the hottest docs per this area, up to `MAX_HOTTEST_DOC_COUNT`. */
const AREA_PER_HOTTEST_DOC = 20_000;
const MAX_HOTTEST_DOC_COUNT = 10;
/** A hottest tile is as wide as its label, within these limits. */
const HOTTEST_TILE_SIZE = { minWidth: 84, maxWidth: 140, minHeight: 20 };
const CHARACTER_WIDTH_PX = 6.2;
const LABEL_PADDING_PX = 10;
const MAX_LAYOUT_ATTEMPT_COUNT = 12;
/** More heat does not enlarge a tile, so that one doc cannot fill the map. */
const MAX_WEIGHTED_HEAT = 100;
/** The maximum total area of the unread docs, as a fraction of the area of the docs with reads. */
const MAX_UNREAD_AREA_RATIO = 0.45;
/** Base names that do not identify a doc without its directory. */
const GENERIC_NAME_PATTERN = /^(?:[A-Z]+|index|readme)\.\w+$/;

export interface HeatMapTile {
  node: HeatMapNode;
  /** Undefined if the tile is too small. */
  label: string | undefined;
  /** The node that a click opens: the parent directory if the doc's tile is too small to click. */
  clickTarget: HeatMapNode;
  /** `group`: a labeled frame around its children. `block`: several docs drawn as a single tile. */
  shape: 'doc' | 'group' | 'block';
  left: number;
  top: number;
  width: number;
  height: number;
}

type LayoutNode = HierarchyRectangularNode<HeatMapNode>;
type DocWeights = Map<InsightDoc, number>;

/** Gives hotter docs more area, and enlarges the hottest until their names fit. */
export function computeTiles(tree: HeatMapNode, width: number, height: number): HeatMapTile[] {
  if (width * height === 0) return [];
  const readDocs = tree.docs.filter(({ reads }) => reads > 0).sort((a, b) => b.heat - a.heat);
  const hottestCount = Math.min(MAX_HOTTEST_DOC_COUNT, Math.ceil((width * height) / AREA_PER_HOTTEST_DOC));
  const hottestDocs = readDocs.slice(0, hottestCount);
  const getHeatWeight = ({ heat }: InsightDoc) => 1 + Math.sqrt(Math.min(heat, MAX_WEIGHTED_HEAT));
  const readWeight = readDocs.reduce((sum, doc) => sum + getHeatWeight(doc), 0);
  const unreadWeight = Math.min(1, (MAX_UNREAD_AREA_RATIO * readWeight) / (tree.docs.length - readDocs.length) || 1);
  const weights: DocWeights = new Map(tree.docs.map((doc) => [doc, doc.reads > 0 ? getHeatWeight(doc) : unreadWeight]));
  const minHottestWeight = (2 * MIN_LABELED_DOC_AREA * readWeight) / (width * height);
  const extraWeight = Math.max(0, ...hottestDocs.map((doc) => minHottestWeight - weights.get(doc)!));
  for (const doc of hottestDocs) weights.set(doc, weights.get(doc)! + extraWeight);

  for (let attemptCount = 1; ; attemptCount++) {
    const tiles = layOutTiles(tree, weights, new Set(hottestDocs), width, height);
    const legibleDocs = new Set(tiles.filter(isLegibleDoc).map(({ node }) => node.docs[0]));
    const illegibleDocs = hottestDocs.filter((doc) => !legibleDocs.has(doc));
    if (illegibleDocs.length === 0 || attemptCount === MAX_LAYOUT_ATTEMPT_COUNT) return tiles;
    for (const doc of illegibleDocs) weights.set(doc, 1.3 * weights.get(doc)!);
    // A doc must not become larger than a hotter one.
    let minWeight = 0;
    for (const doc of hottestDocs.toReversed()) weights.set(doc, (minWeight = Math.max(minWeight, weights.get(doc)!)));
  }
}

function isLegibleDoc({ shape, label = '', width, height }: HeatMapTile): boolean {
  const { minWidth, maxWidth, minHeight } = HOTTEST_TILE_SIZE;
  const labelWidth = LABEL_PADDING_PX + CHARACTER_WIDTH_PX * label.length;
  return shape === 'doc' && width >= Math.max(minWidth, Math.min(labelWidth, maxWidth)) && height >= minHeight;
}

function layOutTiles(
  tree: HeatMapNode,
  weights: DocWeights,
  hottestDocs: Set<InsightDoc>,
  width: number,
  height: number,
): HeatMapTile[] {
  const getWeight = ({ docs }: HeatMapNode) => docs.reduce((sum, doc) => sum + weights.get(doc)!, 0);
  const areaPerWeight = (width * height) / getWeight(tree);
  const getArea = (node: HeatMapNode) => getWeight(node) * areaPerWeight;
  const treeHasReads = hasReads(tree);
  const isUnread = (node: HeatMapNode) => treeHasReads && !hasReads(node);

  // A directory too small for a frame is replaced by its docs, unless it is drawn as a block.
  const flattenNode = (node: HeatMapNode, parent: HeatMapNode): HeatMapNode[] => {
    if (!node.children || isUnread(node) || getArea(node) >= MIN_NESTED_DIRECTORY_AREA) return [node];
    const isBlock = parent === tree && !node.docs.some((doc) => hottestDocs.has(doc));
    return isBlock ? [node] : node.docs.map(createLeaf);
  };
  const getLayoutChildren = (node: HeatMapNode) => {
    if (!node.children || isUnread(node)) return undefined;
    const children = node.children.flatMap((child) => flattenNode(child, node));
    const smallNodes = new Set(children.filter((child) => isUnread(child) && getArea(child) < MIN_LABELED_DOC_AREA));
    if (smallNodes.size < 2) return children;
    const docs = [...smallNodes].flatMap((child) => child.docs);
    const unreadGroup: HeatMapNode = { path: node.path, docs, heat: 0, children: [], isUnreadGroup: true };
    return [...children.filter((child) => !smallNodes.has(child)), unreadGroup];
  };
  const root = hierarchy(tree, getLayoutChildren)
    .eachAfter((node) => Object.assign(node, { value: getWeight(node.data) }))
    .sort(
      (a, b) =>
        Number(isUnread(a.data)) - Number(isUnread(b.data)) ||
        b.value! - a.value! ||
        b.data.heat - a.data.heat ||
        compareText(a.data.path, b.data.path),
    );
  // It is called before and after the layout rounds the coordinates, and must give the same result.
  const isGroup = ({ data, depth, children, x0, y0, x1, y1 }: LayoutNode) =>
    depth > 0 &&
    children !== undefined &&
    getArea(data) / children.length >= MIN_DOC_AREA &&
    Math.round(x1) - Math.round(x0) >= 48 &&
    Math.round(y1) - Math.round(y0) >= 2 * DIRECTORY_LABEL_HEIGHT_PX;
  const layout = treemap<HeatMapNode>()
    .size([width, height])
    .tile(tileWideRectangles)
    .round(true)
    .paddingInner(({ data, children }) => (getArea(data) / children!.length >= MIN_CLICK_TARGET_AREA ? 2 : 1))
    .paddingOuter((directory) => (isGroup(directory) ? 3 : 0))
    .paddingTop((directory) => (isGroup(directory) ? DIRECTORY_LABEL_HEIGHT_PX : 0));

  const collectTiles = (layoutNode: LayoutNode): HeatMapTile[] => {
    const { data: node, parent, depth, x0: left, y0: top, x1, y1 } = layoutNode;
    const size = { width: x1 - left, height: y1 - top };
    const shape = !node.children ? 'doc' : isGroup(layoutNode) ? 'group' : 'block';
    const isClickable = shape !== 'doc' || depth === 1 || size.width * size.height >= MIN_CLICK_TARGET_AREA;
    const label = size.width >= 40 && size.height >= 12 ? formatLabel(node, parent!.data) : undefined;
    const tile: HeatMapTile = {
      node,
      label,
      clickTarget: isClickable ? node : parent!.data,
      shape,
      left,
      top,
      ...size,
    };
    return shape === 'group' ? [tile, ...layoutNode.children!.flatMap(collectTiles)] : [tile];
  };
  return layout(root).children?.flatMap(collectTiles) ?? [];
}

function formatLabel({ path, docs, children, isUnreadGroup }: HeatMapNode, parent: HeatMapNode): string {
  if (isUnreadGroup) return `${formatCount(docs.length)} unread`;
  const relativePath = path.slice(toPathPrefix(parent.path).length);
  if (children) return `${relativePath}/`;
  const segments = relativePath.split('/');
  const segmentCount = GENERIC_NAME_PATTERN.test(segments.at(-1)!) ? 2 : 1;
  return segments
    .slice(-segmentCount)
    .join('/')
    .replace(/\.\w+$/, '');
}
