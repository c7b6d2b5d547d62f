import { join } from 'node:path';
import { collectFromClients } from '../../clients/definitions';
import { listDirectory } from '../../fs/files';
import type { PublishEvent } from '../../model/directive';
import type { Project } from '../../model/project';
import { asObject, parseJson } from '../../util/json';
import { readProjectFile } from '../sources/project-file';

/** The hooks of a project, which run commands that no log records. */
export interface ProjectHooks {
  gitHookEvents: Set<PublishEvent>;
  /** The hook definitions in the clients' project settings, as JSON. */
  clientHookText: string;
}

const HOOK_DIRECTORIES = ['.husky', '.githooks', '.git-hooks', '.hooks', 'githooks'];
const HOOK_MANAGER_PATTERN = /^(\.pre-commit-config\.ya?ml|\.?lefthook\.\w+|prek\.toml|\.overcommit\.yml|hk\.pkl)$/;

export function readProjectHooks({ root, gitDirectory }: Project): ProjectHooks {
  const directories = HOOK_DIRECTORIES.map((directory) => join(root, directory));
  if (gitDirectory) directories.push(join(gitDirectory, 'hooks'));
  const hookNames = directories.flatMap(listDirectory).map(({ name }) => name);
  const manifest = readProjectFile(root, 'package.json') ?? '';
  const hasHookManager = listDirectory(root).some(({ name }) => HOOK_MANAGER_PATTERN.test(name));
  const hasHook = (name: string) => hasHookManager || hookNames.includes(name) || manifest.includes(`"${name}"`);
  const gitHookEvents = new Set<PublishEvent>();
  if (hasHook('pre-commit')) gitHookEvents.add('commit');
  if (hasHook('pre-push')) gitHookEvents.add('push');

  const clientHookText = collectFromClients(({ instructions }) => instructions.settings?.projectFiles)
    .map((path) => asObject(parseJson(readProjectFile(root, path) ?? '')).hooks)
    .flatMap((hooks) => (hooks ? JSON.stringify(hooks) : []))
    .join('\n');
  return { gitHookEvents, clientHookText };
}

/** Whether a client's hook names the task of one of `commands`, or runs a script file, which may run any command. */
export function hasClientHook({ clientHookText }: ProjectHooks, commands: string[]): boolean {
  if (!/PostToolUse|AfterTool|PreToolUse|BeforeTool|Stop|AfterAgent/.test(clientHookText)) return false;
  const words = commands.flatMap((command) => command.match(/[a-z]{3,}/g) ?? []);
  return /\.(sh|py|[cm]?[jt]s)\b/.test(clientHookText) || words.some((word) => clientHookText.includes(word));
}
