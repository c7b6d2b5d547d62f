import { addFilter, extractFilters, removeFilter } from './filters';
import type { SearchPageContext, SearchPageRequest } from './protocol';

/** A shortcut is shown only if some memory entry matches its filter. */
const FILTER_SHORTCUTS: [label: string, filter: string][] = [
  ['Open problems', 'status:open'],
  ['Decisions', 'type:decision'],
  ['Docs', 'source:docs'],
];

interface FilterChipsProps {
  request: SearchPageRequest;
  context: SearchPageContext | undefined;
  onChange: (change: Partial<SearchPageRequest>) => void;
}

/** Toggles for the scope, the sort order and the filters. A filter chip only edits the query text. */
export function FilterChips({ request: { query, onlyThisProject, sort }, context, onChange }: FilterChipsProps) {
  const activeFilters = extractFilters(query);
  const isAvailable = (filter: string) => {
    const [name = '', filterValue] = filter.split(':');
    return activeFilters.includes(filter) || context?.overview.values[name]?.some(({ value }) => value === filterValue);
  };
  const shortcuts = FILTER_SHORTCUTS.filter(([, filter]) => isAvailable(filter));
  const otherFilters = activeFilters.filter(
    (filter) => !shortcuts.some(([, shortcutFilter]) => shortcutFilter === filter),
  );
  const createToggleHandler = (filter: string) => () =>
    onChange({ query: (activeFilters.includes(filter) ? removeFilter : addFilter)(query, filter) });

  return (
    <div class="chips" role="group" aria-label="Filters">
      {context?.project !== undefined && (
        <Chip
          label="This project"
          title={onlyThisProject ? 'Search all projects' : `Search only ${context.project}`}
          isPressed={onlyThisProject}
          onClick={() => onChange({ onlyThisProject: !onlyThisProject })}
        />
      )}
      <Chip
        label="Newest first"
        title={sort === 'date' ? 'Put the best match first' : 'Sort by date'}
        isPressed={sort === 'date'}
        onClick={() => onChange({ sort: sort === 'date' ? 'relevance' : 'date' })}
      />
      {shortcuts.map(([label, filter]) => (
        <Chip
          key={filter}
          label={label}
          title={filter}
          isPressed={activeFilters.includes(filter)}
          onClick={createToggleHandler(filter)}
        />
      ))}
      {otherFilters.map((filter) => (
        <Chip
          key={filter}
          isRemovable
          label={filter}
          title="Remove this filter"
          isPressed
          onClick={createToggleHandler(filter)}
        />
      ))}
    </div>
  );
}

function Chip(props: { isRemovable?: boolean; label: string; title: string; isPressed: boolean; onClick: () => void }) {
  return (
    <button class="chip" title={props.title} aria-pressed={props.isPressed} onClick={props.onClick}>
      <span class="label">{props.label}</span>
      {props.isRemovable && <span aria-hidden>×</span>}
    </button>
  );
}
