import type { JsonObject } from '../util/json';

/** A user-level configuration file of a client. */
export interface ClientConfigFile {
  /** Relative to the client's data directory. */
  path: string;
  /** The name of the entry of `ClientDefinition.locations` that `path` is relative to instead. */
  location?: string;
  /** Whether `path` is relative to the home directory instead, unless the client's environment variable is set. */
  isInHomeByDefault?: boolean;
  /** Another name of the file. It is used instead of `path` if only it exists. */
  alternativePath?: string;
  /** Whether the client accepts comments in this JSON file. */
  allowsComments?: boolean;
}

/** One entry that `dogear setup` can add to a client's configuration, and that `dogear doctor` checks. */
export type ClientRegistration = JsonMcpRegistration | TomlMcpRegistration | JsonEntryRegistration;

interface RegistrationBase {
  /** The argument of `dogear setup`, and the id of the check in `dogear doctor`. */
  name: string;
  file: ClientConfigFile;
  /**
   * Finds a setting that makes the client ignore the entry in the project whose absolute paths are `roots`. `files` are
   * `file` and the client's settings files, in ascending precedence.
   */
  findDisablingSetting?(files: SettingsFile[], roots: string[]): DisablingSetting | undefined;
}

export interface SettingsFile {
  path: string;
  settings: JsonObject;
}

export interface DisablingSetting {
  path: string;
  setting: string;
}

/** The MCP server as the member `dogear` of the top-level object `serversKey`. */
export interface JsonMcpRegistration extends RegistrationBase {
  kind: 'json-mcp-server';
  serversKey: string;
  /** A key of that object under which newer versions list the servers. It is used if the file already has it. */
  nestedServersKey?: string;
  /** For a client whose entry has other fields: converts from and to one with `command`, `args` and `env`. */
  entryFormat?: { encode(entry: JsonObject): JsonObject; decode(entry: JsonObject): JsonObject };
  /** Fields that the client requires in addition to `command`, `args` and `env`. */
  extraFields?: JsonObject;
  /** Environment variables that the entry passes to the server in addition. */
  extraVariables?: Record<string, string>;
  /** The command by which a user registers the server without `dogear setup`. */
  manualCommand?: string;
}

/** The MCP server as the table `[mcp_servers.dogear]`. */
export interface TomlMcpRegistration extends RegistrationBase {
  kind: 'toml-mcp-server';
  manualCommand?: string;
}

/** Any other entry of a JSON file that starts the launcher. */
export interface JsonEntryRegistration extends RegistrationBase {
  kind: 'json-entry';
  /** Setup appends the client's name. */
  title: string;
  purpose: string;
  /** The JSON path at which a new entry is added. A last segment of -1 appends to an array. */
  path: JsonPath;
  getDesiredValue(commands: LauncherCommands): unknown;
  /** `entryPath` is the JSON path of the managed entry, if it differs from `path`. */
  inspect(settings: JsonObject, commands: LauncherCommands): IntegrationStatus & { entryPath?: JsonPath };
}

type JsonPath = (string | number)[];

/** Shell commands that start the launcher on this machine. */
export interface LauncherCommands {
  statusLine: string;
  /** `projectVariable` is the environment variable in which the client passes the project's directory. */
  createSyncCommand(projectVariable: string): string;
}

export interface IntegrationStatus {
  /**
   * `outdated`: added by setup, but different from what setup writes now. `unmanaged`: not added by setup, or not
   * needed.
   */
  state: 'absent' | 'present' | 'outdated' | 'unmanaged';
  note?: string;
  /** The setting or syntax that makes the client ignore the entry. */
  disabledBy?: string;
  /** Whether the entry starts the MCP server with `--all-projects`. */
  hasAllProjectsFlag?: boolean;
}
