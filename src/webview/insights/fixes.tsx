import { useState } from 'preact/hooks';
import type { RankedFindings } from '../../core/findings/evaluate-rules';
import type { Finding } from '../../core/findings/rules/finding';
import { formatPlural } from '../../core/text/format';
import { listFindingsByPriority } from '../../presentation/finding-order';
import { EmptyState, Section } from './components';
import { ActionButton, useEditor } from './editor-context';

const INITIAL_FINDING_COUNT = 5;
const FINDING_COUNT_INCREMENT = 50;

export function FixList(rankedFindings: RankedFindings) {
  const [extraCount, setExtraCount] = useState(0);
  const editor = useEditor();
  const isRestricted = editor?.canEdit === false;
  const findings = listFindingsByPriority(rankedFindings);
  const hiddenCount = findings.length - INITIAL_FINDING_COUNT - extraCount;
  const toggleButton = findings.length > INITIAL_FINDING_COUNT && (
    <button class="link" onClick={() => setExtraCount(hiddenCount > 0 ? extraCount + FINDING_COUNT_INCREMENT : 0)}>
      {hiddenCount > 0 ? formatPlural(hiddenCount, 'more finding') : 'Show fewer'}
    </button>
  );
  return (
    <Section title="What to fix" actions={toggleButton}>
      {findings.length === 0 ? (
        <EmptyState>Nothing to fix. Broken links and docs that agents cannot find would show here.</EmptyState>
      ) : (
        <ol class={extraCount > 0 ? 'cards fixes scrollable' : 'cards fixes'}>
          {findings.slice(0, INITIAL_FINDING_COUNT + extraCount).map((finding, index) => (
            <FixItem key={finding.id} finding={finding} number={index + 1} />
          ))}
        </ol>
      )}
      {editor && rankedFindings.dismissed > 0 && (
        <p class="footnote">
          {formatPlural(rankedFindings.dismissed, 'finding')} dismissed.{' '}
          <ActionButton isLinkStyle message={{ kind: 'restore' }}>
            Restore
          </ActionButton>
        </p>
      )}
      {isRestricted && findings.length > 0 && <p class="footnote">Trust this workspace to apply fixes.</p>}
    </Section>
  );
}

function FixItem({ finding, number }: { finding: Finding; number: number }) {
  const { id, path, line, message, fixTitle, advice } = finding;
  const recommendation = fixTitle ?? advice;
  const editor = useEditor();
  return (
    <li>
      <span class="badge">{number}</span>
      <div>
        <p>{message}</p>
        {recommendation && <p class="muted fix-title">{recommendation}</p>}
        {editor && (
          <p class="fix-actions">
            {fixTitle && (
              <ActionButton modifiesProject title={fixTitle} message={{ kind: 'apply', findingId: id }}>
                Apply
              </ActionButton>
            )}
            {editor.existingDocPaths.has(path) && (
              <ActionButton isLinkStyle title={path} message={{ kind: 'open', path, line }}>
                Open
              </ActionButton>
            )}
            <ActionButton isLinkStyle message={{ kind: 'dismiss', findingId: id }}>
              Dismiss
            </ActionButton>
          </p>
        )}
      </div>
    </li>
  );
}
