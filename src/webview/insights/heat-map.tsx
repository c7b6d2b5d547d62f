import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { InsightDoc } from '../../core/insights/doc-classification';
import { Section, useElementSize } from './components';
import { useEditor } from './editor-context';
import { computeTiles } from './heat-layout';
import { DIRECTION_BY_KEY, findAdjacentTile } from './heat-navigation';
import { describeNode, HeatLegend, TileButton } from './heat-tile';
import { buildTree, getNodeKey, toPathPrefix, type HeatMapNode } from './heat-tree';

/** The docs that the map shows: those below `directory`, or only `unreadPaths` among them. */
interface MapScope {
  directory: string;
  unreadPaths?: Set<string>;
}

const ROOT_SCOPE: MapScope = { directory: '' };

const isInScope = ({ directory, unreadPaths }: MapScope, { path }: InsightDoc) =>
  unreadPaths?.has(path) ?? path.startsWith(toPathPrefix(directory));

export function HeatMap({ docs }: { docs: InsightDoc[] }) {
  const editor = useEditor();
  const { ref, width, height } = useElementSize();
  const [requestedScope, setRequestedScope] = useState(ROOT_SCOPE);
  const scope = docs.some((doc) => isInScope(requestedScope, doc)) ? requestedScope : ROOT_SCOPE;
  const tree = useMemo(
    () =>
      buildTree(
        docs.filter((doc) => isInScope(scope, doc)),
        scope.directory,
      ),
    [docs, scope],
  );
  const tiles = useMemo(() => computeTiles(tree, width, height), [tree, width, height]);

  // The map is a single tab stop. Navigating to another directory removes the focused tile, so the focus is moved
  // explicitly.
  const [focusedKey, setFocusedKey] = useState<string>();
  const tabStopTile = tiles.find(({ node }) => getNodeKey(node) === focusedKey) ?? tiles[0];
  const shouldRestoreFocus = useRef(false);
  useLayoutEffect(() => {
    if (shouldRestoreFocus.current)
      ref.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
    shouldRestoreFocus.current = false;
  });
  const navigateTo = (
    nextScope: MapScope,
    keyToFocus = scope.unreadPaths ? `${scope.directory}/` : scope.directory,
  ) => {
    shouldRestoreFocus.current = true;
    setRequestedScope(nextScope);
    setFocusedKey(keyToFocus);
  };
  const activateNode = (node: HeatMapNode) => {
    if (!node.children) return editor?.sendMessage({ kind: 'open', path: node.path });
    const unreadPaths = node.isUnreadGroup ? new Set(node.docs.map(({ path }) => path)) : scope.unreadPaths;
    navigateTo({ directory: node.path, unreadPaths }, '');
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const direction = DIRECTION_BY_KEY[event.key];
    if (direction) {
      const tile = findAdjacentTile(tiles, tabStopTile!, direction);
      if (tile) navigateTo(scope, getNodeKey(tile.node));
    } else if (event.key === 'Backspace' || event.key === 'Escape')
      navigateTo({ directory: scope.unreadPaths ? scope.directory : scope.directory.replace(/\/?[^/]*$/, '') });
    else return;
    event.preventDefault();
  };

  return (
    <Section
      title="Heat map"
      hint="Hotter docs are larger"
      actions={<Breadcrumbs scope={scope} navigateTo={navigateTo} />}
    >
      <div
        ref={ref}
        class="map"
        role="group"
        aria-label={`${describeNode(tree)}. Arrow keys move, Enter opens, Backspace goes up. The Docs table has the same figures.`}
        onKeyDown={onKeyDown}
      >
        {tiles.map((tile) => (
          <TileButton
            key={getNodeKey(tile.node)}
            tile={tile}
            isTabStop={tile === tabStopTile}
            onFocus={() => setFocusedKey(getNodeKey(tile.node))}
            onActivate={activateNode}
          />
        ))}
      </div>
      <HeatLegend />
    </Section>
  );
}

function Breadcrumbs({ scope, navigateTo }: { scope: MapScope; navigateTo: (scope: MapScope) => void }) {
  const segments = scope.directory.split('/').filter(Boolean);
  const names = ['All docs', ...segments, ...(scope.unreadPaths ? ['Unread'] : [])];
  if (names.length === 1) return null;
  return (
    <nav class="breadcrumbs" aria-label="Folder">
      {names.slice(0, -1).map((name, depth) => (
        <button key={depth} class="link" onClick={() => navigateTo({ directory: segments.slice(0, depth).join('/') })}>
          {name}
        </button>
      ))}
      <span aria-current="location">{names.at(-1)}</span>
    </nav>
  );
}
