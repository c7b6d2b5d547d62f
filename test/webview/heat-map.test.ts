import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { InsightDoc } from '../../src/core/insights/doc-classification';
import { computeTiles, type HeatMapTile } from '../../src/webview/insights/heat-layout';
import { DIRECTION_BY_KEY, findAdjacentTile } from '../../src/webview/insights/heat-navigation';
import { buildTree, hasReads } from '../../src/webview/insights/heat-tree';

const PROPERTY_OPTIONS = { seed: 1, numRuns: 100 };

const createDoc = (path: string, heat: number) => ({ path, heat, reads: Math.ceil(heat) }) as InsightDoc;

/** Between 200 and 600 docs, up to four directories deep, of which the first `readCount` have reads. */
const mapArbitrary = fc
  .record({
    directories: fc.array(fc.array(fc.constantFrom('a/', 'b/', 'c/', 'd/'), { maxLength: 4 }), {
      minLength: 200,
      maxLength: 600,
      size: 'max',
    }),
    readCount: fc.constantFrom(1, 3, 12, 40, 200),
    width: fc.constantFrom(300, 700, 1300),
  })
  .map(({ directories, readCount, width }) => {
    const docs = directories.map((segments, index) =>
      createDoc(`${segments.join('')}doc-${index}.md`, index < readCount ? 20 / (index + 1) : 0),
    );
    return { docs, readCount, tiles: computeTiles(buildTree(docs, ''), width, 420) };
  });

const sumAreas = (tiles: HeatMapTile[]) => tiles.reduce((sum, { width, height }) => sum + width * height, 0);

describe('the heat map of a large project', () => {
  test('names the five hottest docs', async () => {
    await fc.assert(
      fc.property(mapArbitrary, ({ docs, readCount, tiles }) => {
        for (const [index, { path }] of docs.slice(0, Math.min(5, readCount)).entries()) {
          const tile = tiles.find(({ node }) => node.path === path);
          expect(tile?.label).toBe(`doc-${index}`);
          expect(tile?.width).toBeGreaterThanOrEqual(60);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });

  test("draws no tile over a directory's label", async () => {
    await fc.assert(
      fc.property(mapArbitrary, ({ tiles }) => {
        for (const group of tiles.filter(({ shape }) => shape === 'group')) {
          const members = tiles.filter((tile) => tile !== group && group.node.docs.includes(tile.node.docs[0]));
          const innerTiles = members.filter(({ shape }) => shape !== 'group');
          expect(Math.min(...innerTiles.map(({ top }) => top - group.top))).toBeGreaterThanOrEqual(18);
        }
      }),
      PROPERTY_OPTIONS,
    );
  });

  test('represents each doc once, and gives less than half of its area to unread docs', async () => {
    await fc.assert(
      fc.property(mapArbitrary, ({ docs, tiles }) => {
        const leaves = tiles.filter(({ shape }) => shape !== 'group');
        expect(leaves.flatMap(({ node }) => node.docs.map(({ path }) => path)).sort()).toEqual(
          docs.map(({ path }) => path).sort(),
        );
        expect(sumAreas(leaves.filter(({ node }) => !hasReads(node)))).toBeLessThan(sumAreas(leaves) / 2);
      }),
      PROPERTY_OPTIONS,
    );
  });
});

test('a much hotter doc has a much larger tile, and a long name fits the tile of the hottest', () => {
  const docs = [
    createDoc('docs/readonly-connections.md', 50),
    createDoc('docs/events.md', 10),
    ...Array.from({ length: 240 }, (_, index) => createDoc(`docs/doc-${index}.md`, index < 80 ? 1 : 0)),
  ];
  for (const width of [360, 1000]) {
    const tiles = computeTiles(buildTree(docs, ''), width, 400);
    const [hottestTile, secondTile] = docs.slice(0, 2).map(({ path }) => tiles.find(({ node }) => node.path === path)!);
    expect(hottestTile.width).toBeGreaterThanOrEqual(130);
    expect(sumAreas([hottestTile])).toBeGreaterThan(1.3 * sumAreas([secondTile]));
  }
});

test('each arrow key moves to the adjacent tile in its direction, and stops at the edge', () => {
  const tiles = computeTiles(
    buildTree(
      ['a', 'b', 'c', 'd'].map((name) => createDoc(`${name}.md`, 1)),
      '',
    ),
    520,
    200,
  );
  const findTile = (left: boolean, top: boolean) =>
    tiles.find((tile) => (tile.left === 0) === left && (tile.top === 0) === top)!;
  const pressKey = (origin: HeatMapTile, key: string) => findAdjacentTile(tiles, origin, DIRECTION_BY_KEY[key]);
  const [topLeft, bottomRight] = [findTile(true, true), findTile(false, false)];
  expect(pressKey(topLeft, 'ArrowRight')).toBe(findTile(false, true));
  expect(pressKey(topLeft, 'ArrowDown')).toBe(findTile(true, false));
  expect(pressKey(bottomRight, 'ArrowUp')).toBe(findTile(false, true));
  expect(pressKey(bottomRight, 'ArrowLeft')).toBe(findTile(true, false));
  expect(pressKey(topLeft, 'ArrowUp')).toBeUndefined();
});
