import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AppPaths } from '../config/app-paths';
import { readText, tryStat, writePrivateFile } from '../fs/files';
import { formatErrorMessage, wrapFileError } from '../util/errors';
import type { DogearRuntime, HostRuntime } from './host';
import { createInvocation, quoteShellWord } from './launcher-commands';
import { getSetupRecordPath, readSetupRecord, writeSetupRecord } from './setup-record';

// An update changes the path of the extension, and often of the editor's Node executable. Clients are therefore given a
// script at a fixed path.

const NOT_INSTALLED_MESSAGE = 'dogear: no installed Dogear was found. Open the editor, or run dogear setup.';

/** On Windows there is also a `.cmd` file with the same base name. */
export const getLauncherPath = (appPaths: AppPaths): string => join(appPaths.dataDirectory, 'bin', 'dogear');

/**
 * Writes the launcher so that it starts this installation, with the previously recorded ones as fallbacks. Returns
 * whether a script changed.
 */
export function writeLauncher(appPaths: AppPaths, { node, cli, platform }: HostRuntime): boolean {
  const record = readSetupRecord(appPaths);
  const otherRuntimes = (record?.runtimes ?? []).filter((runtime) => runtime.cli !== cli && tryStat(runtime.cli));
  const runtimes = [{ node, cli }, ...otherRuntimes];
  if (!isDeepStrictEqual(runtimes, record?.runtimes))
    writeSetupRecord(appPaths, { files: record?.files ?? {}, runtimes });
  return writeLauncherScripts(getLauncherPath(appPaths), platform, runtimes, appPaths.dataDirectory);
}

/**
 * Writes the scripts that start the first installed one of `runtimes`, and returns whether one changed. If
 * `dataDirectory` is set, it is the parent of their directory, and they pass it as `DOGEAR_HOME`.
 */
export function writeLauncherScripts(
  launcherPath: string,
  platform: NodeJS.Platform,
  runtimes: DogearRuntime[],
  dataDirectory?: string,
): boolean {
  const scripts = new Map([[launcherPath, createShellScript(runtimes, dataDirectory)]]);
  if (platform === 'win32') scripts.set(`${launcherPath}.cmd`, createBatchScript(runtimes, dataDirectory));
  const isNotExecutable = (file: string) => platform !== 'win32' && !((tryStat(file)?.mode ?? 0) & 0o100);
  const staleScripts = [...scripts].filter(([file, script]) => readText(file) !== script || isNotExecutable(file));
  for (const [file, script] of staleScripts) {
    writePrivateFile(file, script);
    wrapFileError(`write ${file}`, () => chmodSync(file, 0o700));
  }
  return staleScripts.length > 0;
}

export function removeLauncher(appPaths: AppPaths): void {
  for (const file of [getLauncherPath(appPaths), `${getLauncherPath(appPaths)}.cmd`, getSetupRecordPath(appPaths)]) {
    wrapFileError(`remove ${file}`, () => rmSync(file, { force: true }));
  }
}

/**
 * Runs the launcher with `--version`, as a client would start it. Returns undefined on success, otherwise the reason
 * for the failure.
 */
export function probeLauncher(appPaths: AppPaths, platform: NodeJS.Platform): string | undefined {
  const { command, args } = createInvocation(getLauncherPath(appPaths), platform, ['--version']);
  const { error, status, stdout } = spawnSync(command, args, { encoding: 'utf8', timeout: 15_000, windowsHide: true });
  if (error) return formatErrorMessage(error);
  if (status === 127) return 'its target Dogear installation no longer exists';
  return status === 0 && /^\d+\./.test(stdout) ? undefined : 'its target does not print a Dogear version for --version';
}

function createShellScript(runtimes: DogearRuntime[], dataDirectory: string | undefined): string {
  const quotedRuntimes = runtimes.map(({ node, cli }) => ({ node: quoteShellWord(node), cli: quoteShellWord(cli) }));
  return [
    '#!/bin/sh',
    '# Starts Dogear. It is rewritten after an update.',
    'export ELECTRON_RUN_AS_NODE=1',
    ...(dataDirectory ? [`export DOGEAR_HOME=${quoteShellWord(dataDirectory)}`] : []),
    ...quotedRuntimes.map(({ node, cli }) => `[ -f ${cli} ] && [ -x ${node} ] && exec ${node} ${cli} "$@"`),
    ...quotedRuntimes.map(({ cli }) => `[ -f ${cli} ] && command -v node >/dev/null && exec node ${cli} "$@"`),
    `echo '${NOT_INSTALLED_MESSAGE}' >&2`,
    'exit 127\n',
  ].join('\n');
}

function createBatchScript(runtimes: DogearRuntime[], dataDirectory: string | undefined): string {
  const quotePath = (path: string) => `"${path.replaceAll('%', '%%')}"`;
  const quotedRuntimes = runtimes.map(({ node, cli }) => ({ node: quotePath(node), cli: quotePath(cli) }));
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    // The console's code page determines how the rest of this file is decoded.
    ...(/[^ -~]/.test(JSON.stringify(runtimes)) ? ['"%SystemRoot%\\System32\\chcp.com" 65001 >nul <nul'] : []),
    'set ELECTRON_RUN_AS_NODE=1',
    ...(dataDirectory ? ['set "DOGEAR_HOME=%~dp0.."'] : []),
    ...quotedRuntimes.map(({ node, cli }, index) => `if exist ${cli} if exist ${node} goto start${index}`),
    `echo ${NOT_INSTALLED_MESSAGE} 1>&2`,
    'exit /b 127',
    ...quotedRuntimes.flatMap(({ node, cli }, index) => [
      `:start${index}`,
      `${node} ${cli} %*`,
      'exit /b %errorlevel%',
    ]),
    '',
  ].join('\r\n');
}
