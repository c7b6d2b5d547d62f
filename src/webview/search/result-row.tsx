import type { SearchHit } from '../../core/search/query/results';
import { truncateText } from '../../core/text/format';
import { formatMissingFiles } from '../../presentation/search-messages';
import { editor, openSource } from './editor-connection';
import { HighlightedText } from './highlighted-text';

const MAX_DETAILS_LENGTH = 3000;

interface ResultRowProps {
  hit: SearchHit;
  /** Set if the row is not below a project's heading. */
  projectLabel: string | undefined;
  canWrite: boolean;
  isTabStop: boolean;
  isExpanded: boolean;
  onExpand: (isExpanded: boolean) => void;
  onFocus: () => void;
}

export function ResultRow({ hit, projectLabel, canWrite, isTabStop, isExpanded, onExpand, onFocus }: ResultRowProps) {
  const keyHandlers: Record<string, () => void> = {
    Enter: () => openHit(hit),
    ' ': () => onExpand(!isExpanded),
    ArrowRight: () => onExpand(true),
    ArrowLeft: () => onExpand(false),
  };
  const sourceLabel = hit.source === 'observations' ? hit.number && `#${hit.number}` : formatSource(hit);
  return (
    <div
      class="row"
      role="treeitem"
      aria-expanded={isExpanded}
      tabIndex={isTabStop ? 0 : -1}
      onFocus={onFocus}
      onKeyDown={(event) => {
        const handler = event.target === event.currentTarget ? keyHandlers[event.key] : undefined;
        if (handler) event.preventDefault();
        handler?.();
      }}
    >
      <div class="row-header">
        <span
          class="twistie"
          title={isExpanded ? 'Hide details' : 'Show details'}
          aria-hidden
          onClick={() => onExpand(!isExpanded)}
        />
        <div class="text" onClick={() => openHit(hit, true)} onDblClick={() => openHit(hit)}>
          <div class="summary">
            <HighlightedText text={hit.summary} words={hit.matched} />
          </div>
          <div class="metadata">
            {projectLabel && `${projectLabel} · `}
            <span class={hit.status === 'open' ? 'open' : ''}>{[hit.status, hit.type].filter(Boolean).join(' ')}</span>
            {[hit.date, sourceLabel].filter(Boolean).map((field) => ` · ${field}`)}
          </div>
          {hit.missingFiles && (
            <div class="metadata missing-files" title={hit.missingFiles.join('\n')}>
              {formatMissingFiles(hit.missingFiles)}
            </div>
          )}
          {!isExpanded && hasMatchOnlyInSnippet(hit) && (
            <div class="snippet">
              <HighlightedText text={hit.snippet} words={hit.matched} />
            </div>
          )}
        </div>
      </div>
      {isExpanded && <ResultDetails hit={hit} canWrite={canWrite} />}
    </div>
  );
}

function formatSource({ source, file }: SearchHit): string {
  if (source === 'skills') return file.split(/[\\/]/).at(-2) ?? source;
  return source === 'docs' ? file : source === 'conversations' ? '' : source;
}

const hasMatchOnlyInSnippet = ({ snippet, summary, matched }: SearchHit) =>
  matched.some((word) => snippet.includes(word) && !summary.toLowerCase().includes(word.toLowerCase()));

/** Opens the line of the snippet, unless the entry's summary has all of that line's matches. */
export function openHit(hit: SearchHit, preserveFocus = false): void {
  // The summary of a conversation is its first prompt, which is not at `hit.line`.
  const isSnippetTarget = hit.session !== undefined || hasMatchOnlyInSnippet(hit);
  openSource({ ...hit, snippet: isSnippetTarget ? hit.snippet : undefined }, preserveFocus);
}

function ResultDetails({ hit, canWrite }: { hit: SearchHit; canWrite: boolean }) {
  const { context, details, files, matched, file, line, session } = hit;
  const truncatedDetails = truncateText(details, MAX_DETAILS_LENGTH);
  const otherFiles = files.filter((name) => !details.includes(name) && !hit.summary.includes(name));
  const text = [context, truncatedDetails, otherFiles.length > 0 && `**Files:** ${otherFiles.join(', ')}`]
    .filter(Boolean)
    .join('\n');
  return (
    <div class="details">
      <div class="body">
        {text.split(/\*\*([^*\n]+)\*\*/).map((segment, index) => {
          const highlighted = <HighlightedText text={segment} words={matched} />;
          return index % 2 === 1 ? <b>{highlighted}</b> : highlighted;
        })}
      </div>
      <div class="actions">
        <button
          class="link"
          title={file}
          onClick={() => (session === undefined ? openSource({ fullPath: hit.fullPath, line }) : openHit(hit))}
        >
          {session === undefined ? `${file.split(/[\\/]/).at(-1)}:${line}` : 'Open conversation'}
        </button>
        {session !== undefined && hit.resume && (
          <button class="link" title={hit.resume} onClick={() => editor.sendMessage({ kind: 'copyResume', session })}>
            Copy resume command
          </button>
        )}
        {canWrite && ['observations', 'dossier'].includes(hit.source) && hit.status === 'open' && (
          <button class="link" onClick={() => editor.sendMessage({ kind: 'resolve', id: hit.id })}>
            Mark resolved
          </button>
        )}
      </div>
    </div>
  );
}
