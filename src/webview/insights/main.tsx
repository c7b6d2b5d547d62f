import { render, type ComponentChild } from 'preact';
import type { Insights } from '../../core/insights/insights';
import { connectToEditor } from '../host';
import { EditorContext } from './editor-context';
import { preserveFocus } from './focus';
import { InsightsPage } from './page';
import type { InsightsEditorMessage, InsightsPageMessage } from './protocol';
import './styles/controls.css';
import './styles/directives.css';
import './styles/heat-map.css';
import './styles/layout.css';
import './styles/lists.css';
import './styles/overview.css';
import './styles/theme.css';
import './styles/trend.css';

const main = document.body.appendChild(document.createElement('main'));

// An exported report embeds its data. In the editor, the data and its updates arrive as messages.
const embeddedJson = document.getElementById('insights')?.textContent;
if (embeddedJson) renderContent(<InsightsPage insights={JSON.parse(embeddedJson) as Insights} />);
else listenToEditor();

function listenToEditor(): void {
  const { sendMessage, addListener } = connectToEditor<InsightsPageMessage, InsightsEditorMessage, never>();
  renderContent(<Notice role="status" text="Reading the logs…" />);
  addListener((message) => {
    if (message.kind === 'failure') return renderContent(<Notice role="alert" text={message.message} />);
    const { insights, canEdit } = message;
    renderContent(
      <EditorContext.Provider
        value={{ sendMessage, canEdit, existingDocPaths: new Set(insights.docs.map(({ path }) => path)) }}
      >
        <InsightsPage insights={insights} skipped={insights.skipped} />
      </EditorContext.Provider>,
    );
  });
  sendMessage({ kind: 'ready' });
}

function Notice({ role, text }: { role: 'status' | 'alert'; text: string }) {
  return (
    <p class="notice" role={role}>
      {text}
    </p>
  );
}

function renderContent(content: ComponentChild): void {
  preserveFocus(() => render(content, main));
}
