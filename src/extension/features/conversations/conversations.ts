import * as vscode from 'vscode';
import { formatPlural } from '../../../core/text/format';
import { UserError } from '../../../core/util/errors';
import { CONVERSATION_STORAGE_NOTICE } from '../../../presentation/conversation-messages';
import { showStatusConfirmation, type ExtensionServices } from '../../services/extension-services';
import { escapeIcons } from '../../shared/formatters';
import { ConversationDocumentProvider } from './documents';

export function registerConversations(services: ExtensionServices): void {
  const documents = new ConversationDocumentProvider(services);
  services.registerCommand('dogear.turnOnConversations', (options?: { hasConsent?: boolean }) =>
    enableConversations(services, options?.hasConsent === true),
  );
  services.registerCommand('dogear.turnOffConversations', () => disableConversations(services));
  services.registerCommand(
    'dogear.openConversation',
    (session: string, line: number, preserveFocus: boolean, snippet?: string) =>
      documents.showConversation(session, line, preserveFocus, snippet),
  );
  services.registerCommand('dogear.copyResumeCommand', async (target?: unknown) => {
    const session = typeof target === 'string' ? target : documents.activeSession;
    if (session === undefined) throw new UserError('Open a conversation first.');
    const { resume: resumeCommand } = await services.engine.getConversation(session);
    if (!resumeCommand) throw new UserError('This session has no resume command.');
    await vscode.env.clipboard.writeText(resumeCommand);
    showStatusConfirmation(`Copied: ${escapeIcons(resumeCommand)}`);
  });
  trackConversationsSetting(services);
}

/**
 * Updates the context key with which the command palette lists either the enable or the disable command, or both while
 * the settings are unreadable.
 */
function trackConversationsSetting(services: ExtensionServices): void {
  const updateContextKey = async () => {
    const state = await services.engine.areConversationsEnabled().then(
      (isEnabled) => (isEnabled ? 'on' : 'off'),
      () => 'unknown',
    );
    await vscode.commands.executeCommand('setContext', 'dogear.conversations', state);
  };
  services.addDisposables(
    services.worker.onEvent(({ kind }) => kind === 'memory' && services.runInBackground(updateContextKey())),
  );
  services.runInBackground(services.projects.ready.then(updateContextKey));
}

/** `hasConsent` skips the dialog: the button that invoked the command has already explained what is stored. */
async function enableConversations(services: ExtensionServices, hasConsent: boolean): Promise<void> {
  const detail = `${CONVERSATION_STORAGE_NOTICE} Turning it off deletes it all.`;
  const requestConsent = () =>
    vscode.window.showInformationMessage('Search past conversations?', { modal: true, detail }, 'Turn On');
  if (!hasConsent && !(await requestConsent())) return;
  const progressOptions = {
    location: vscode.ProgressLocation.Notification,
    title: 'Dogear: Reading past conversations…',
  };
  const { sessions } = await vscode.window.withProgress(progressOptions, () =>
    services.engine.setConversationsEnabled(true),
  );
  showStatusConfirmation(`Dogear now searches ${formatPlural(sessions, 'conversation')}`);
}

async function disableConversations(services: ExtensionServices): Promise<void> {
  const question = 'Stop searching conversations, and delete all that Dogear kept of them?';
  const detail = "The agents' own logs stay. A conversation whose log they have deleted is gone for good.";
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Turn Off and Delete'))) return;
  await services.engine.setConversationsEnabled(false);
  showStatusConfirmation('Dogear has deleted the conversations that it kept');
}
