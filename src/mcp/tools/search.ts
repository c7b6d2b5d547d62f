import { z } from 'zod';
import { getMemoryEntries, searchMemory, type SearchHit } from '../../core/engine/search';
import { redactSecrets } from '../../core/text/redact';
import { omitRepeatedSummaryLines } from '../../presentation/search-messages';
import { MAX_TEXT_LENGTH, redactAndTruncate } from './response';
import { defineTool } from './tool';

const MAX_LINE_LENGTH = 200;
const MAX_MATCHED_WORD_COUNT = 8;
const SINGLE_PROJECT_NOTE = 'Only the current project is searched, until the user allows all projects.';

export const searchTool = defineTool({
  name: 'search',
  title: 'Search memory',
  description:
    'Search past decisions, fixes, problems, notes, rules, docs and conversations. Takes words, "phrases", -word, ' +
    'type:decision, status:open, file:a.ts, date:2026-02, project:, source:, uses:library.',
  input: {
    query: z.string(),
    limit: z.number().int().min(1).max(50).default(10),
  },
  async run({ engine, directory, onlyThisProject }, { query, limit }) {
    const { total, summary, unmatchedTerms, results, notices, skipped } = await searchMemory(engine, query, {
      directory,
      onlyThisProject,
      limit,
    });
    // Hits from the project graph are fully reported in `summary`, and have no details for `get_details`.
    const hits = results.filter(({ source }) => source !== 'graph');
    const notes = [...notices, ...(onlyThisProject ? [SINGLE_PROJECT_NOTE] : [])];
    return {
      total,
      unmatchedTerms: unmatchedTerms.length > 0 ? unmatchedTerms : null,
      summary: omitRepeatedSummaryLines({ summary, total, results: hits }),
      results: hits.map(toCompactRow),
      notes,
      skipped: skipped.length || null,
    };
  },
});

export const getDetailsTool = defineTool({
  name: 'get_details',
  title: 'Read results',
  description: 'The full text of search results, by id.',
  input: {
    ids: z.array(z.string().max(200)).min(1).max(20),
    offset: z.number().int().min(0).default(0).describe("An entry's nextOffset"),
  },
  async run({ engine, directory, onlyThisProject }, { ids, offset }) {
    const matchedEntries = await getMemoryEntries(engine, ids, { directory, onlyThisProject });
    const entries = matchedEntries.map(
      ({ id, project, source, type, date, status, summary, context, file, line, files, details, resume }) => {
        const text = redactSecrets(details);
        const endOffset = offset + MAX_TEXT_LENGTH;
        const page = { details: text.slice(offset, endOffset), nextOffset: endOffset < text.length ? endOffset : null };
        return { id, project, source, type, date, status, summary, context, file, line, files, resume, ...page };
      },
    );
    return { entries, notFound: ids.filter((id) => !matchedEntries.some((entry) => entry.id === id)) };
  },
});

function toCompactRow(hit: SearchHit) {
  const { id, project, source, type, date, status, summary, snippet, details, session, file, line } = hit;
  // A single line of a private key matches no secret pattern, so `snippet` is checked against the redacted `details`.
  const redactedDetails = redactSecrets(details);
  const isSnippetSafe = redactedDetails === details || redactedDetails.includes(snippet.replace(/^…|…$/g, ''));
  const safeSnippet = isSnippetSafe && snippet ? redactAndTruncate(snippet, MAX_LINE_LENGTH) : null;
  // A matched word may be a fragment of a secret, which no pattern detects on its own.
  const redactedText = [redactSecrets(summary), redactSecrets(hit.context ?? ''), redactedDetails].join('\n');
  const matched = hit.matched.filter((word) => redactedText.includes(word)).slice(0, MAX_MATCHED_WORD_COUNT);
  return {
    id,
    project,
    source,
    type,
    date,
    status,
    summary: redactAndTruncate(summary, MAX_LINE_LENGTH),
    snippet: safeSnippet,
    // A conversation has a session instead of a file.
    ...(session === undefined ? { file, line } : { session }),
    matched,
    missingFiles: hit.missingFiles,
  };
}
