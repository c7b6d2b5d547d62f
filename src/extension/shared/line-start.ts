import * as vscode from 'vscode';

/** Returns an empty range at the start of the 1-based `line`, for use as the selection when opening a document. */
export const createLineStartRange = (line: number): vscode.Range => new vscode.Range(line - 1, 0, line - 1, 0);
