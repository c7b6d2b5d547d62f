import type * as api from '../../core/engine/api';
import type { Engine, EngineEvent } from '../../core/engine/engine';
import type * as startupApi from '../../core/engine/startup-api';

export type WorkerApi = typeof startupApi & typeof api;

/** The engine's API as the editor calls it: without the `engine` parameter, and always asynchronous. */
export type EngineApi = {
  [Name in keyof WorkerApi]: WorkerApi[Name] extends (engine: Engine, ...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export interface WorkerRpcFunctions {
  call: (name: keyof WorkerApi, args: unknown[]) => Promise<{ value: unknown } | { userErrorMessage: string }>;
  close: () => Promise<void>;
}

export interface EditorRpcFunctions {
  onEvent: (event: EngineEvent) => void;
}
