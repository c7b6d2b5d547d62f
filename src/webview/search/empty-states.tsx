import { formatLocation, formatPlural } from '../../core/text/format';
import type { SkippedInput } from '../../core/util/errors';
import { editor, openSource } from './editor-connection';
import type { SearchPageContext, SearchPageRequest } from './protocol';

const MAX_LISTED_SKIPPED_COUNT = 50;
const NON_MEMORY_SOURCES = ['docs', 'rules', 'skills'];

export function NoResults(props: {
  request: SearchPageRequest;
  onChange: (change: Partial<SearchPageRequest>) => void;
}) {
  if (!props.request.onlyThisProject) return <p class="empty">Nothing found.</p>;
  return (
    <p class="empty">
      Nothing found in this project.{' '}
      <button class="link" onClick={() => props.onChange({ onlyThisProject: false })}>
        Search all projects
      </button>
    </p>
  );
}

/** Shown until a memory entry exists. Lists the searched locations and offers to create the first entry. */
export function NoMemory({ context: { overview, canWrite, project } }: { context: SearchPageContext }) {
  if (overview.values.source?.some(({ value }) => !NON_MEMORY_SOURCES.includes(value))) return null;
  return (
    <div class="empty">
      <p>No memory yet. What you or an agent write down will appear here.</p>
      {canWrite && project !== undefined && (
        <button class="primary" onClick={() => editor.sendMessage({ kind: 'remember' })}>
          Remember Something
        </button>
      )}
      <details open={overview.total === 0}>
        <summary>Where Dogear looked</summary>
        <dl>
          {overview.sourceLocations.map(({ label, path }, index, locations) => (
            <>
              {label !== locations[index - 1]?.label && <dt>{label}</dt>}
              <dd>{path}</dd>
            </>
          ))}
        </dl>
      </details>
    </div>
  );
}

export function SkippedList({ skipped }: { skipped: SkippedInput[] }) {
  return (
    <details class="empty">
      <summary>{formatPlural(skipped.length, 'line or file', 'lines or files')} could not be read</summary>
      <dl>
        {skipped.slice(0, MAX_LISTED_SKIPPED_COUNT).map(({ file, line, reason }) => (
          <>
            <dt>
              <button class="link" onClick={() => openSource({ fullPath: file, line: line ?? 1 })}>
                {formatLocation({ file, line })}
              </button>
            </dt>
            <dd>{reason}</dd>
          </>
        ))}
      </dl>
    </details>
  );
}
