import type { InsightDoc } from '../../core/insights/doc-classification';
import { formatCount } from '../../core/text/format';
import { Section } from './components';
import { DocLink } from './editor-context';
import { RankedList } from './ranked-list';

const MAX_ROW_COUNT = 20;

export function ReadCost({ docs }: { docs: InsightDoc[] }) {
  const listRows = (field: 'tokensRead' | 'repeatedReads') =>
    docs
      .filter((doc) => doc[field] > 0)
      .sort((a, b) => b[field] - a[field])
      .slice(0, MAX_ROW_COUNT)
      .map(({ path, [field]: value }) => ({
        key: path,
        label: <DocLink path={path} />,
        value,
        valueText: formatCount(value),
      }));
  return (
    <div class="columns">
      <Section title="Tokens read" hint="Estimated, over all reads">
        <RankedList rows={listRows('tokensRead')} emptyMessage="No log gives the size of a read." />
      </Section>
      <Section title="Repeated reads" hint="Of text that the agent already had">
        <RankedList rows={listRows('repeatedReads')} emptyMessage="No agent has read the same text twice." />
      </Section>
    </div>
  );
}
