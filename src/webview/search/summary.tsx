import type { SearchResult } from '../../core/search/query/results';
import type { SearchSummary } from '../../core/search/query/summary';
import { listSummarySections } from '../../presentation/search-groups';
import { formatUnmatchedTerms, omitRepeatedSummaryLines } from '../../presentation/search-messages';
import { openSource } from './editor-connection';

export function ResultSummary({ result }: { result: SearchResult }) {
  const [unmatchedMessage, summary] = [formatUnmatchedTerms(result), omitRepeatedSummaryLines(result)];
  return (
    <>
      {unmatchedMessage && <p class="search-summary">{unmatchedMessage}</p>}
      {summary && <SummaryDetails summary={summary} />}
    </>
  );
}

/** Initially shows only `summary.overview`, so that the results remain visible. */
function SummaryDetails({ summary }: { summary: SearchSummary }) {
  const sections = listSummarySections(summary);
  if (sections.length === 0) return <p class="search-summary">{summary.overview}</p>;
  return (
    <details class="search-summary">
      <summary>{summary.overview}</summary>
      <dl>
        {sections.map(({ title, lines }) => (
          <>
            <dt>{title}</dt>
            {lines.map(({ text, source }) => (
              <dd>
                {source ? (
                  <button class="link" title={`${source.file}:${source.line}`} onClick={() => openSource(source)}>
                    {text}
                  </button>
                ) : (
                  text
                )}
              </dd>
            ))}
          </>
        ))}
      </dl>
    </details>
  );
}
