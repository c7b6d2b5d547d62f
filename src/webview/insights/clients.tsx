import type { ClientUsage } from '../../core/insights/client-comparison';
import type { Insights } from '../../core/insights/insights';
import { formatCount } from '../../core/text/format';
import { describeReaders, formatRatio } from '../../presentation/insights-messages';
import { Section } from './components';
import { DocLink, useEditor } from './editor-context';
import { RankedList } from './ranked-list';

/** Selects the client whose sessions the page counts. An exported report only names its client. */
export function ClientPicker({ insights: { client, clients } }: { insights: Insights }) {
  const editor = useEditor();
  if (!editor) return client && <span>{client.title} only</span>;
  if (clients.length < 2 && !client) return null;
  const options = !client || clients.some((row) => row.client === client.client) ? clients : [...clients, client];
  return (
    <select
      aria-label="Client"
      value={client?.client ?? ''}
      onChange={({ currentTarget }) =>
        editor.sendMessage({ kind: 'selectClient', client: currentTarget.value || undefined })
      }
    >
      <option value="">All clients</option>
      {options.map((option) => (
        <option key={option.client} value={option.client}>
          {option.title}
        </option>
      ))}
    </select>
  );
}

export function ClientComparison({ clients }: { clients: ClientUsage[] }) {
  return (
    <>
      <Section title="Clients">
        <div class="scroll-container" tabIndex={0} role="group" aria-label="Usage by client">
          <table>
            <thead>
              <tr>
                <th>Client</th>
                {['Sessions', 'Reads', 'Searches', 'Hunting ratio', 'Docs read'].map((title) => (
                  <th key={title} class="number">
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {clients.map(({ client, title, sessions, reads, searches, huntingRatio, docsRead }) => (
                <tr key={client}>
                  <td>{title}</td>
                  <td class="number">{formatCount(sessions)}</td>
                  <td class="number">{formatCount(reads)}</td>
                  <td class="number">{formatCount(searches)}</td>
                  <td class="number">{formatRatio(huntingRatio)}</td>
                  <td class="number">{formatCount(docsRead)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </Section>
      <div class="columns">
        {clients.map(({ client, title, missedDocs }) => (
          <Section key={client} title={`Never read by ${title}`} hint="Docs that other clients find">
            <RankedList
              emptyMessage="No difference so far. It takes 3 sessions that read a doc, and 3 of this client that do not."
              rows={missedDocs.map((doc) => ({
                key: doc.path,
                label: <DocLink path={doc.path} />,
                value: doc.readBy.reduce((sum, { sessions }) => sum + sessions, 0),
                valueText: describeReaders(doc),
              }))}
            />
          </Section>
        ))}
      </div>
    </>
  );
}
