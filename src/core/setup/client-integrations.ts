import { CLIENTS_WITH_DATA } from '../clients/definitions';
import type { AppPaths } from '../config/app-paths';
import { getClientDirectory, resolveClientConfigFile } from '../config/client-paths';
import type { ClientDefinition } from '../model/client-definition';
import type { ClientRegistration, JsonMcpRegistration, LauncherCommands } from '../model/client-registration';
import { asObject, isObject, type JsonObject } from '../util/json';
import type { ConfigIntegration } from './config-integration';
import type { HostRuntime } from './host';
import { createJsonEditor } from './json-integration';
import { getLauncherPath } from './launcher';
import { createHookCommand, createStatusLineCommand } from './launcher-commands';
import { MCP_SERVER_PURPOSE, McpServerEntry } from './mcp-server-entry';
import { createTomlMcpEditor } from './toml-mcp-integration';

/** Creates an integration for each registration of each client. */
export function createRegistrations(appPaths: AppPaths, host: HostRuntime, allProjects?: boolean): ConfigIntegration[] {
  const server = new McpServerEntry(appPaths, host.platform, allProjects);
  const launcherPath = getLauncherPath(appPaths);
  const commands: LauncherCommands = {
    statusLine: createStatusLineCommand(launcherPath, host.platform),
    createSyncCommand: (projectVariable) => createHookCommand(launcherPath, host.platform, projectVariable),
  };
  const createIntegration = (client: ClientDefinition, registration: ClientRegistration): ConfigIntegration => {
    const file = resolveClientConfigFile(appPaths, client, registration.file);
    const { title, purpose } =
      registration.kind === 'json-entry' ? registration : { title: 'MCP server', purpose: MCP_SERVER_PURPOSE };
    return {
      name: registration.name,
      title: `${title} in ${client.displayName}`,
      purpose,
      client: { title: client.displayName, directory: getClientDirectory(appPaths, client) },
      getFilePath: () => file,
      ...createEditor(registration, file, server, commands),
    };
  };
  return CLIENTS_WITH_DATA.flatMap(
    (client) => client.registrations?.map((registration) => createIntegration(client, registration)) ?? [],
  );
}

function createEditor(
  registration: ClientRegistration,
  file: string,
  server: McpServerEntry,
  commands: LauncherCommands,
) {
  switch (registration.kind) {
    case 'toml-mcp-server':
      return createTomlMcpEditor(file, server);
    case 'json-mcp-server':
      return createJsonMcpEditor(registration, file, server);
    case 'json-entry':
      return createJsonEditor({
        file,
        getPath: () => registration.path,
        getDesiredValue: () => registration.getDesiredValue(commands),
        inspect: (settings) => registration.inspect(settings, commands),
      });
  }
}

function createJsonMcpEditor(registration: JsonMcpRegistration, file: string, server: McpServerEntry) {
  const { serversKey, nestedServersKey, entryFormat, extraFields, extraVariables } = registration;
  const getPath = (settings: JsonObject) => {
    const servers = asObject(settings[serversKey]);
    const isNested = nestedServersKey && !('dogear' in servers) && isObject(servers[nestedServersKey]);
    return isNested ? [serversKey, nestedServersKey, 'dogear'] : [serversKey, 'dogear'];
  };
  const getServerEntry = (settings: JsonObject) => {
    const entry = getPath(settings).reduce<unknown>((value, key) => asObject(value)[key], settings);
    return entryFormat && isObject(entry) ? entryFormat.decode(entry) : entry;
  };
  return createJsonEditor({
    file,
    allowsComments: registration.file.allowsComments,
    getPath,
    getDesiredValue(settings) {
      const entry = { ...extraFields, ...server.getDesiredValue(getServerEntry(settings), extraVariables) };
      return entryFormat?.encode(entry) ?? entry;
    },
    inspect: (settings) => server.inspect(getServerEntry(settings), extraVariables),
  });
}
