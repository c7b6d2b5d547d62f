import assert from 'node:assert/strict';
import * as vscode from 'vscode';

// Runs inside the extension host, with a repository open.

const TEST_CASES: Record<string, (extension: vscode.Extension<unknown>) => Promise<void>> = {
  async 'every declared command is registered'(extension) {
    const registeredCommands = await vscode.commands.getCommands();
    const declaredCommands: string[] = extension.packageJSON.contributes.commands.map(({ command }: any) => command);
    assert.deepEqual(
      declaredCommands.filter((command) => !registeredCommands.includes(command)),
      [],
    );
  },

  async 'toggleBadges inverts dogear.badges.enabled'() {
    const isEnabled = () => vscode.workspace.getConfiguration('dogear.badges').get('enabled');
    await vscode.commands.executeCommand('dogear.toggleBadges');
    assert.equal(isEnabled(), false);
    await vscode.commands.executeCommand('dogear.toggleBadges');
    assert.equal(isEnabled(), true);
  },

  async 'the engine worker reads a prompt from the client log'() {
    await waitUntil(async () => {
      await vscode.commands.executeCommand('dogear.activity.previous');
      await vscode.commands.executeCommand('dogear.activity.showPrompt');
      return vscode.window.activeTextEditor?.document.getText() === 'How do refunds work?';
    });
  },
};

export async function run() {
  const extension = vscode.extensions.getExtension('dogear.dogear')!;
  await extension.activate();
  for (const [name, runTestCase] of Object.entries(TEST_CASES)) {
    await runTestCase(extension);
    console.log(`✓ ${name}`);
  }
}

async function waitUntil(condition: () => Promise<boolean>) {
  const deadline = Date.now() + 30_000;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, 'The condition was not met within 30 seconds.');
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}
