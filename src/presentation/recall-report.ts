import type { RecallIndexSummary } from '../core/recall/index-summary';
import { formatPlural } from '../core/text/format';

const MAX_CROSS_MODEL_TERM_COUNT = 20;

export function formatRecallHeadline({ words, files, models }: RecallIndexSummary): string {
  const counts = `${formatPlural(words, 'word')} → ${formatPlural(files, 'file')} across ${formatPlural(models.length, 'model')}`;
  return `Built recall index: ${counts}`;
}

/** Formats the build report for both the CLI and the extension. */
export function formatRecallReport(summary: RecallIndexSummary): string {
  const { models, crossModelTerms } = summary;
  const displayedTerms = crossModelTerms.slice(0, MAX_CROSS_MODEL_TERM_COUNT);
  if (crossModelTerms.length > displayedTerms.length) displayedTerms.push('...');
  return [
    formatRecallHeadline(summary),
    `Models indexed: ${models.map(({ model }) => model).join(', ')}`,
    ...models.flatMap(({ model, top }) => [
      '',
      `Top 10 most distinctive terms (${model}):`,
      ...top.map(({ term, files, weight }) => `  ${term} → ${files.join(', ')} (${weight.toFixed(2)})`),
    ]),
    '',
    `Cross-model universal terms: ${displayedTerms.join(', ') || 'none'}`,
  ].join('\n');
}
