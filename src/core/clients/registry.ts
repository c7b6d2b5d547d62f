import { CLIENTS } from './definitions';
import type { ClientAdapter } from './shared/client-adapter';

/** This call is expanded at build time: by Vite for the tests, and by `esbuild.mjs` for the bundles. */
const ADAPTER_MODULES = import.meta.glob<Record<string, ClientAdapter>>('./*/adapter.ts', { eager: true });

/** The export `<id>Adapter` of each client in `CLIENTS` whose directory has an `adapter.ts`. */
export const CLIENT_ADAPTERS: ClientAdapter[] = CLIENTS.flatMap(
  ({ id }) => ADAPTER_MODULES[`./${id}/adapter.ts`]?.[`${id}Adapter`] ?? [],
);

export const findClientAdapter = (id: string): ClientAdapter | undefined =>
  CLIENT_ADAPTERS.find((adapter) => adapter.id === id);
