import * as vscode from 'vscode';
import type { Environment } from '../../core/config/app-paths';
import { createDemoEnvironment, findDemoHome } from '../../core/demo/paths';
import { getHostRuntime, type HostRuntime } from '../../core/setup/host';
import { formatErrorMessage, UserError } from '../../core/util/errors';
import type { EngineApi } from '../rpc/worker-protocol';
import { EngineWorker } from './engine-worker';
import { WorkspaceProjects } from './workspace-projects';

const STATUS_MESSAGE_DURATION_MS = 8000;

/** The services that are passed to every feature's registration function. */
export class ExtensionServices {
  readonly log = vscode.window.createOutputChannel('Dogear', { log: true });
  /** Whether this window has the demo project open. The demo's engine uses a separate home directory. */
  readonly isDemo: boolean;
  /** The engine's environment variables. Processes started on behalf of the engine receive the same ones. */
  readonly env: Environment;
  readonly worker: EngineWorker;
  readonly engine: EngineApi;
  readonly projects: WorkspaceProjects;

  constructor(readonly context: vscode.ExtensionContext) {
    const demoHome = findWindowDemoHome();
    this.isDemo = demoHome !== undefined;
    this.env = { ...process.env, ...(demoHome && createDemoEnvironment(demoHome)) };
    this.worker = new EngineWorker(context.asAbsolutePath('dist/worker.js'), this.env, this.log);
    this.engine = this.worker.api;
    this.projects = new WorkspaceProjects(this.worker, this.log);
    this.addDisposables(
      this.log,
      this.projects,
      this.worker.onEvent((event) => event.kind === 'failure' && this.log.error(event.message)),
    );
  }

  /** The runtime and script that run the CLI for a client that is set up from this editor. */
  get host(): HostRuntime {
    return getHostRuntime(this.context.asAbsolutePath('dist/cli.js'));
  }

  /** Disposes of `disposables` when the extension is deactivated. */
  addDisposables(...disposables: vscode.Disposable[]): void {
    this.context.subscriptions.push(...disposables);
  }

  /** Registers the command `id`. If `action` throws, the error is shown to the user. */
  registerCommand<Args extends unknown[]>(id: string, action: (...args: Args) => unknown): void {
    this.addDisposables(
      vscode.commands.registerCommand(id, (...args: Args) => this.runUserAction(() => action(...args))),
    );
  }

  /** Runs a user-initiated action. If it throws, shows the error message and returns `undefined`. */
  async runUserAction<T>(action: () => T): Promise<Awaited<T> | undefined> {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof UserError)) this.log.error(error as Error);
      void vscode.window.showErrorMessage(`Dogear: ${escapeMarkdownLinks(formatErrorMessage(error))}`);
      return undefined;
    }
  }

  /** Handles a task that the user did not initiate: a rejection is logged and not shown. */
  runInBackground(promise: PromiseLike<unknown>): void {
    promise.then(undefined, (error: Error) => this.log.error(error));
  }
}

function findWindowDemoHome(): string | undefined {
  const demoHomes = (vscode.workspace.workspaceFolders ?? []).map((workspaceFolder) =>
    findDemoHome(workspaceFolder.uri.fsPath),
  );
  return demoHomes.every((home) => home === demoHomes[0]) ? demoHomes[0] : undefined;
}

/** Throws a `UserError` in Restricted Mode. Commands that modify project files must call it. */
export function assertWorkspaceTrusted(): void {
  if (!vscode.workspace.isTrusted) throw new UserError('This command modifies files and requires a trusted workspace.');
}

/** Shows `text` temporarily in the status bar, for confirmations too minor for a notification. */
export function showStatusConfirmation(text: string): void {
  vscode.window.setStatusBarMessage(`$(check) ${text}`, STATUS_MESSAGE_DURATION_MS);
}

/** Escapes `[text](command:…)`, which notifications render as a link, so that file content is displayed literally. */
export function escapeMarkdownLinks(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}
