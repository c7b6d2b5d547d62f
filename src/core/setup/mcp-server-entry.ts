import { isDeepStrictEqual } from 'node:util';
import { resolveAppPaths, type AppPaths, type Environment } from '../config/app-paths';
import { readUserSettings } from '../config/user-settings';
import type { IntegrationStatus } from '../model/client-registration';
import { asObject, asStrings, type JsonObject } from '../util/json';
import { getLauncherPath } from './launcher';
import { createInvocation, getBatchFileArgument } from './launcher-commands';

const ALL_PROJECTS_FLAG = '--all-projects';

/** Returns the environment variables of `appPaths` that change a path from its default. */
function getNonDefaultVariables({ home, dataDirectory, clientVariables }: AppPaths): Record<string, string> {
  const serializePaths = (env: Environment) =>
    JSON.stringify(resolveAppPaths({ HOME: home, USERPROFILE: home, ...env }), (key, value: unknown) =>
      key === 'isSetByVariable' || key === 'clientVariables' ? undefined : value,
    );
  const defaultPaths = serializePaths({});
  const variables = Object.entries({ DOGEAR_HOME: dataDirectory, ...clientVariables });
  return Object.fromEntries(variables.filter(([name, value]) => serializePaths({ [name]: value }) !== defaultPaths));
}

export const MCP_SERVER_PURPOSE = 'Lets the agent search what was learned, and ask which docs are read.';

/** The MCP server's entry, which has the same fields in every client. */
export class McpServerEntry {
  /** If `allProjects` is undefined, the setting of an existing entry is preserved. */
  constructor(
    private readonly appPaths: AppPaths,
    private readonly platform: NodeJS.Platform,
    private readonly allProjects: boolean | undefined,
  ) {}

  /** Returns the value that should replace `existingEntry`. Fields that the user added are preserved. */
  getDesiredValue(existingEntry: unknown, extraVariables?: Record<string, string>): JsonObject {
    const entry = asObject(existingEntry);
    const args = (this.allProjects ?? hasAllProjectsFlag(existingEntry)) ? ['mcp', ALL_PROJECTS_FLAG] : ['mcp'];
    // Some clients pass few environment variables other than HOME and PATH to a server.
    const env = { ...extraVariables, ...asObject(entry.env), ...getNonDefaultVariables(this.appPaths) };
    const launcherInvocation = createInvocation(getLauncherPath(this.appPaths), this.platform, args);
    return { ...entry, ...launcherInvocation, ...(Object.keys(env).length > 0 && { env }) };
  }

  inspect(existingEntry: unknown, extraVariables?: Record<string, string>): IntegrationStatus {
    if (existingEntry === undefined) return { state: 'absent' };
    const { command, args, enabled, disabled } = asObject(existingEntry);
    const launcherPath = getLauncherPath(this.appPaths);
    const batchFileArguments = [`${launcherPath}.cmd`, getBatchFileArgument(launcherPath)];
    if (command !== launcherPath && !asStrings(args).some((argument) => batchFileArguments.includes(argument))) {
      return {
        state: 'unmanaged',
        note: 'a server named "dogear" is there already, and setup did not add it',
        hasAllProjectsFlag: hasAllProjectsFlag(existingEntry),
      };
    }
    return {
      // Clone before comparing, because parsed objects may have a null prototype.
      state: isDeepStrictEqual(
        structuredClone(existingEntry),
        structuredClone(this.getDesiredValue(existingEntry, extraVariables)),
      )
        ? 'present'
        : 'outdated',
      hasAllProjectsFlag: hasAllProjectsFlag(existingEntry),
      note: this.describeProjectAccess(existingEntry),
      disabledBy: enabled === false ? 'enabled = false' : disabled === true ? '"disabled"' : undefined,
    };
  }

  private describeProjectAccess(existingEntry: unknown): string | undefined {
    if (hasAllProjectsFlag(existingEntry)) return 'it serves all projects';
    try {
      return readUserSettings(this.appPaths).mcpAllProjects
        ? `it serves all projects, as "mcpAllProjects" is on in ${this.appPaths.settingsFile}`
        : 'it serves only the project that the agent works in';
    } catch {
      // `dogear doctor` reports an invalid setting in a separate check, and `dogear setup --undo` must not fail because
      // of one.
      return undefined;
    }
  }
}

const hasAllProjectsFlag = (entry: unknown) => asStrings(asObject(entry).args).includes(ALL_PROJECTS_FLAG);
