import { dirname, join } from 'node:path';
import { CLIENTS, collectFromClients } from '../clients/definitions';
import type { AppPaths } from '../config/app-paths';
import { readText, tryStat } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { toRelativePath } from '../fs/paths';
import type { ClientDefinition } from '../model/client-definition';
import type { InstructionRules } from '../model/instruction-rules';
import type { Project } from '../model/project';
import { formatErrorMessage, UserError, type SkippedInput } from '../util/errors';
import { asObject, type JsonObject } from '../util/json';

/** The settings files in a project that change what a client loads. */
export const CLIENT_SETTINGS_PATHS = collectFromClients(({ instructions }) => instructions.settings?.projectFiles);

/** One client's loading rules in one project, after its settings are applied. */
export interface ProjectLoadRules extends InstructionRules {
  /** The existing `ancestorFiles` and `fallbackFiles` above the project, outermost first. */
  filesAbove: { directory: string; relativePath: string }[];
}

export const listUserSettingsFiles = (appPaths: AppPaths): string[] =>
  collectFromClients((client) => getUserSettingsFile(appPaths, client));

export function getUserSettingsFile(appPaths: AppPaths, { id, instructions }: ClientDefinition): string | undefined {
  const directory = appPaths.clientDirectories[id]?.path;
  return directory && instructions.settings && join(directory, instructions.settings.userFile);
}

/**
 * Returns the rules of each client, by id. If `appPaths` is undefined, nothing outside the project is read, so the
 * result is the same on every machine.
 */
export async function readLoadRules(
  project: Project,
  appPaths: AppPaths | undefined,
  canRead: (path: string) => boolean,
  skipped: SkippedInput[],
): Promise<Map<string, ProjectLoadRules>> {
  const readSettings = async (file: string, resolveFile = () => file) => {
    try {
      return await readSettingsFile(resolveFile());
    } catch (error) {
      const reason = `its settings are not applied: ${formatErrorMessage(error)}`;
      skipped.push({ file, line: null, reason });
      return {};
    }
  };
  const rulesByClient = new Map<string, ProjectLoadRules>();
  for (const client of CLIENTS) {
    const { settings } = client.instructions;
    const userFile = appPaths && getUserSettingsFile(appPaths, client);
    const userSettings = userFile ? await readSettings(userFile) : {};
    const projectSettings: JsonObject[] = [];
    for (const path of settings?.projectFiles.filter(canRead) ?? [])
      projectSettings.push(await readSettings(path, () => resolveContainedPath(project.root, path)));
    const overrides = settings?.getOverrides(userSettings, projectSettings, [project.root, project.mainRoot]);
    const rules = { ...client.instructions, ...overrides };
    rulesByClient.set(client.id, {
      ...rules,
      filesAbove: appPaths ? listFilesAbove(project, client, rules, appPaths) : [],
    });
  }
  return rulesByClient;
}

/** Parses a client's JSON or TOML settings file. Returns an empty object if it does not exist. */
export async function readSettingsFile(file: string): Promise<JsonObject> {
  const text = tryStat(file)?.isFile() ? readText(file) : undefined;
  if (!text) return {};
  if (!file.endsWith('.toml')) return asObject((await import('../util/jsonc')).parseJsonc(text, 'the file'));
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(text);
  } catch (error) {
    // The parser's message quotes the file, which can contain credentials.
    if (!(error instanceof TomlError)) throw error;
    throw new UserError(`the file is not valid TOML on line ${error.line}.`, { cause: error });
  }
}

function listFilesAbove(
  { root, mainRoot }: Project,
  { id, instructions }: ClientDefinition,
  { ancestorFiles, fallbackFiles = [] }: InstructionRules,
  appPaths: AppPaths,
): ProjectLoadRules['filesAbove'] {
  if (!ancestorFiles) return [];
  const dataDirectories = [appPaths.clientDirectories[id]?.path ?? []].flat();
  const userFiles = dataDirectories.flatMap((path) => instructions.userFiles?.map((name) => join(path, name)) ?? []);
  const files: ProjectLoadRules['filesAbove'] = [];
  for (let directory = dirname(root); directory !== dirname(directory); directory = dirname(directory)) {
    // A worktree inside the main checkout has its own copies of that checkout's files.
    if (toRelativePath(mainRoot, directory) !== undefined) continue;
    const isPresent = (path: string) =>
      !userFiles.includes(join(directory, path)) && tryStat(join(directory, path))?.isFile();
    const relativePaths = [...ancestorFiles, ...fallbackFiles].filter(isPresent);
    files.unshift(...relativePaths.map((relativePath) => ({ directory, relativePath })));
  }
  return files;
}
