import * as vscode from 'vscode';

/** Marks a walkthrough step as done. An `onCommand` completion event would also fire for a command that fails. */
export function completeWalkthroughStep(stepId: 'insights' | 'setup'): void {
  void vscode.commands.executeCommand('setContext', `dogear.walkthrough.${stepId}`, true);
}
