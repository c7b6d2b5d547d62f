import { formatDefaultEntryPoints } from '../../core/clients/definitions';
import type { ClientContext, ContextFile } from '../../core/insights/launch-context/launch-context';
import { formatCount, formatPlural } from '../../core/text/format';
import { formatSectionLabel, listDisplayedSections } from '../../presentation/launch-sections';
import { EmptyState, Section } from './components';
import { DocLink } from './editor-context';
import { RankedList } from './ranked-list';

export function LaunchContext({ clients }: { clients: ClientContext[] }) {
  return (
    <Section title="Launch context" hint="What these files cost every session">
      {clients.length === 0 && (
        <EmptyState>Nothing loads at launch. Add a {formatDefaultEntryPoints()} that points to the docs.</EmptyState>
      )}
      {clients.map(({ client, title, tokens, files, neverUsed, warnings, savings }) => (
        <div key={client} class="client">
          <h3>
            {title} <span class="muted">· about {formatPlural(tokens, 'token')}</span>
          </h3>
          <RankedList
            emptyMessage="It loads nothing here."
            rows={files
              .toSorted((a, b) => b.tokens - a.tokens)
              .map((file) => ({
                key: file.path + file.via,
                label: (
                  <span class="inline-row">
                    {file.isPersonal ? (
                      <span class="path" title={file.path}>
                        {file.path.split(/[\\/]/).at(-1)}
                      </span>
                    ) : (
                      <DocLink path={file.path} />
                    )}{' '}
                    <span class="muted" title={file.via}>
                      {file.via}
                    </span>
                  </span>
                ),
                value: file.tokens,
                valueText: formatCount(file.tokens),
              }))}
          />
          {files.map((file) => (
            <FileSections key={file.path + file.via} file={file} />
          ))}
          <Savings savings={savings} />
          {neverUsed.length > 0 && (
            <p class="footnote">Never used: {neverUsed.map(({ kind, name }) => `the ${name} ${kind}`).join(', ')}.</p>
          )}
          {warnings.map((warning) => (
            <p key={warning} class="footnote warning">
              {warning}
            </p>
          ))}
        </div>
      ))}
    </Section>
  );
}

function FileSections({ file }: { file: ContextFile }) {
  const sections = listDisplayedSections(file);
  if (sections.length === 0) return null;
  return (
    <details open={sections.some(({ isTruncated }) => isTruncated)}>
      <summary>Sections of {file.path}</summary>
      <RankedList
        emptyMessage=""
        rows={sections.map((section) => ({
          key: String(section.startLine),
          label: <span class={section.isTruncated ? 'warning' : undefined}>{formatSectionLabel(section)}</span>,
          value: section.tokens,
          valueText: formatCount(section.tokens),
        }))}
      />
    </details>
  );
}

function Savings({ savings }: Pick<ClientContext, 'savings'>) {
  if (savings.length === 0) return null;
  return (
    <details>
      <summary>{formatPlural(savings.length, 'way')} to save tokens</summary>
      {savings.map(({ path, line, tokens, message }) => (
        <p key={`${path}:${line}:${message}`} class="footnote">
          {message}. <DocLink path={path} />:{line} ({formatPlural(tokens, 'token')})
        </p>
      ))}
    </details>
  );
}
