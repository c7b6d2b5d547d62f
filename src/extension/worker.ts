import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Environment } from '../core/config/app-paths';
import { Engine } from '../core/engine/engine';
import { UserError } from '../core/util/errors';
import * as startupApi from '../core/engine/startup-api';
import type { EditorRpcFunctions, WorkerApi, WorkerRpcFunctions } from './rpc/worker-protocol';

const engine = new Engine({ env: workerData as Environment, onEvent: (event) => void editorRpc.onEvent(event) });

const editorRpc = createBirpc<EditorRpcFunctions, WorkerRpcFunctions>(
  {
    async call(name, args) {
      const api: Partial<WorkerApi> = name in startupApi ? startupApi : await import('../core/engine/api');
      try {
        return { value: await (api[name] as (engine: Engine, ...args: unknown[]) => unknown)(engine, ...args) };
      } catch (error) {
        // An error loses its class when it is sent to the editor, so a `UserError` is returned as a value.
        if (error instanceof UserError) return { userErrorMessage: error.message };
        throw error;
      }
    },
    close: () => engine.close(),
  },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
    eventNames: ['onEvent'],
  },
);
