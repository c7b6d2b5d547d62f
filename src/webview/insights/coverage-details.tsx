import { formatSectionName } from '../../core/findings/analysis/coverage-messages';
import type { DocCoverage } from '../../core/findings/analysis/doc-coverage';
import { formatCount } from '../../core/text/format';
import { formatCoverageSummary, getPercentSeen } from '../../presentation/coverage-messages';

/** The percentage of a doc's lines that agents have seen. It expands to show the read count of each section. */
export function CoverageDetails({ coverage }: { coverage: DocCoverage }) {
  return (
    <details class="seen">
      <summary title={formatCoverageSummary(coverage)}>{getPercentSeen(coverage)}%</summary>
      <ul>
        {coverage.sections.map((section) => (
          <li key={section.startLine} title={`Lines ${section.startLine}–${section.endLine}`}>
            <span class="muted">{formatSectionName(section)}</span>
            {section.reads > 0 ? formatCount(section.reads) : <em>unseen</em>}
          </li>
        ))}
      </ul>
    </details>
  );
}
