import { basename, dirname, join } from 'node:path';
import { tryStat, writePrivateFile } from '../fs/files';
import { tryReadJsonSnapshot } from '../log-formats/json-snapshot';
import { asObject, asStrings } from '../util/json';

// VS Code and its forks store chats and the files of extensions in a directory named `User`.

const DESKTOP_EDITOR_NAMES = ['Code', 'Code - Insiders', 'Code - OSS', 'VSCodium', 'Cursor', 'Windsurf'];
const REMOTE_SERVER_NAMES = ['.vscode-server', '.vscode-server-insiders', '.vscode-remote', '.cursor-server'];

/** Relative to a subdirectory of `workspaceStorage`: the file in which Dogear records that workspace's folders. */
export const WORKSPACE_RECORD_PATH = 'dogear.dogear/workspace.json';

export const EDITOR_VARIABLES = ['XDG_CONFIG_HOME', 'APPDATA'];

/** Lists the default `User` directories of all editors. They need not exist. */
export function listDefaultEditorDirectories(
  env: Record<string, string | undefined>,
  home: string,
  platform: string = process.platform,
): string[] {
  const configDirectory =
    platform === 'win32'
      ? env.APPDATA || join(home, 'AppData', 'Roaming')
      : platform === 'darwin'
        ? join(home, 'Library', 'Application Support')
        : env.XDG_CONFIG_HOME || join(home, '.config');
  return [
    ...DESKTOP_EDITOR_NAMES.map((name) => join(configDirectory, name, 'User')),
    ...REMOTE_SERVER_NAMES.map((name) => join(home, name, 'data', 'User')),
    join(home, '.local', 'share', 'code-server', 'User'),
  ];
}

/** Whether `userDirectory` is on the remote side of an SSH, WSL, container or Codespaces window. */
export const isRemoteEditorDirectory = (userDirectory: string): boolean =>
  REMOTE_SERVER_NAMES.includes(basename(dirname(dirname(userDirectory))));

/** Returns the `User` directories that the extension recorded in `editorsFile`. */
export function readRecordedEditorDirectories(editorsFile: string): string[] {
  const record = tryStat(editorsFile) && tryReadJsonSnapshot(editorsFile);
  return asStrings(asObject(record).userDirectories);
}

export function addRecordedEditorDirectory(editorsFile: string, userDirectory: string): void {
  const userDirectories = [...readRecordedEditorDirectories(editorsFile), userDirectory];
  writePrivateFile(editorsFile, `${JSON.stringify({ userDirectories }, null, 2)}\n`);
}
