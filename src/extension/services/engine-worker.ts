import { Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import type { Environment } from '../../core/config/app-paths';
import type { EngineEvent } from '../../core/engine/engine';
import { UserError } from '../../core/util/errors';
import type { EditorRpcFunctions, EngineApi, WorkerRpcFunctions } from '../rpc/worker-protocol';

const INITIAL_RESTART_DELAY_MS = 500;
const MAX_RESTART_DELAY_MS = 5 * 60_000;

/** Runs the engine in a worker thread, off the extension host's thread, and restarts it if it exits. */
export class EngineWorker {
  readonly api = new Proxy({} as EngineApi, {
    get:
      (_, methodName: keyof EngineApi) =>
      (...args: unknown[]) =>
        this.callMethod(methodName, args),
  });
  private readonly eventEmitter = new vscode.EventEmitter<EngineEvent>();
  readonly onEvent = this.eventEmitter.event;
  private readonly restartEmitter = new vscode.EventEmitter<void>();
  /** Fires after a worker exit. The new engine has no state, so listeners must register their watches again. */
  readonly onRestart = this.restartEmitter.event;

  private connection: { worker: Worker; rpc: BirpcReturn<WorkerRpcFunctions, EditorRpcFunctions> } | undefined;
  private restartDelayMs = INITIAL_RESTART_DELAY_MS;
  private restartTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly scriptPath: string,
    private readonly env: Environment,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async dispose(): Promise<void> {
    clearTimeout(this.restartTimer);
    const { connection } = this;
    this.connection = undefined;
    await connection?.rpc.close();
    await connection?.worker.terminate();
  }

  private async callMethod(methodName: keyof EngineApi, args: unknown[]): Promise<unknown> {
    const response = await (this.connection ??= this.startWorker()).rpc.call(methodName, args);
    if ('userErrorMessage' in response) throw new UserError(response.userErrorMessage);
    return response.value;
  }

  private startWorker() {
    const worker = new Worker(this.scriptPath, { workerData: { ...this.env } });
    const rpc = createBirpc<WorkerRpcFunctions, EditorRpcFunctions>(
      { onEvent: (event) => this.eventEmitter.fire(event) },
      { post: (message) => worker.postMessage(message), on: (listener) => worker.on('message', listener), timeout: -1 },
    );
    const startedAt = Date.now();
    worker.on('error', (error: Error) => this.log.error(error));
    worker.on('exit', () => {
      rpc.$close(new Error('The engine worker exited before it responded.'));
      if (this.connection?.worker !== worker) return;
      this.connection = undefined;
      // Reset the backoff after a long run, so that only repeated crashes increase the delay.
      if (Date.now() - startedAt > MAX_RESTART_DELAY_MS) this.restartDelayMs = INITIAL_RESTART_DELAY_MS;
      this.log.warn(`The engine stopped; restarting in ${this.restartDelayMs} ms.`);
      this.restartTimer = setTimeout(() => this.restartEmitter.fire(), this.restartDelayMs);
      this.restartDelayMs = Math.min(this.restartDelayMs * 2, MAX_RESTART_DELAY_MS);
    });
    return { worker, rpc };
  }
}
