import { join } from 'node:path';
import type { Sandbox } from '../../support/sandbox';

const MANIFEST = {
  name: 'scripted-chat',
  publisher: 'test',
  version: '1.0.0',
  engines: { vscode: '^1.101.0' },
  main: 'extension.js',
  extensionKind: ['workspace'],
  activationEvents: ['*'],
  contributes: {
    commands: [{ command: 'scripted.ask', title: 'Ask the Scripted Model' }],
    chatParticipants: [{ id: 'test.scripted', name: 'scripted', isDefault: true, modes: ['ask', 'agent'] }],
    languageModelChatProviders: [{ vendor: 'scripted', displayName: 'Scripted' }],
    languageModelTools: [
      {
        name: 'copilot_readFile',
        displayName: 'Read File',
        modelDescription: 'Reads a file.',
        inputSchema: { type: 'object', properties: { filePath: { type: 'string' } } },
      },
    ],
  },
  // The editor reserves the prefix `copilot_` for extensions that use these proposals.
  enabledApiProposals: ['chatParticipantPrivate', 'chatParticipantAdditions', 'defaultChatParticipant'],
};

const SCRIPT = `
const vscode = require('vscode');
exports.activate = () => {
  const model = { id: 'model', name: 'Model', family: 'scripted', version: '1', maxInputTokens: 1e5, maxOutputTokens: 1e3 };
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [{ ...model, isDefault: true, isUserSelectable: true, capabilities: { toolCalling: true } }],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
  vscode.lm.registerTool('copilot_readFile', {
    prepareInvocation({ input }) {
      const uri = vscode.Uri.file(input.filePath).with({ fragment: '2-2' });
      const message = new vscode.MarkdownString('Read [](' + uri + '), lines 2 to 3');
      return { invocationMessage: message, pastTenseMessage: message };
    },
    invoke: () => new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart('text')]),
  });
  vscode.chat.createChatParticipant('test.scripted', async (request, _context, stream, token) => {
    const input = { filePath: vscode.workspace.workspaceFolders[0].uri.fsPath + '/docs/refunds.md' };
    await vscode.lm.invokeTool('copilot_readFile', { input, toolInvocationToken: request.toolInvocationToken }, token);
    stream.markdown('Refunds take five days.');
    return {};
  });
  vscode.commands.registerCommand('scripted.ask', () =>
    vscode.commands.executeCommand('workbench.action.chat.open', {
      query: '@scripted How do refunds work?',
      mode: 'agent',
      modelSelector: { vendor: 'scripted' },
    }),
  );
};`;

/**
 * Writes a stub of the Copilot Chat extension, which needs an account, and returns its directory. Its command
 * sends a chat request in which a tool reads lines 2 to 3 of docs/refunds.md. VS Code itself stores the session.
 */
export const writeChatExtension = (sandbox: Sandbox): string =>
  sandbox.writeFiles(join(sandbox.home, 'scripted-chat'), {
    'package.json': JSON.stringify(MANIFEST),
    'extension.js': SCRIPT,
  });
