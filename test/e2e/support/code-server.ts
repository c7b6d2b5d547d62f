import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// code-server serves the real VS Code workbench and extension host to a browser.

type Environment = Record<string, string | undefined>;

const INSTALL_PREFIX = process.env.DOGEAR_CODE_SERVER || join(tmpdir(), 'dogear-code-server');
// Use the Node.js binary in `INSTALL_PREFIX`: code-server's launcher runs the first `node` on `PATH`, which may be too
// old.
const NODE_PATH = join(INSTALL_PREFIX, 'bin/node');
const ENTRY_PATH = join(INSTALL_PREFIX, 'share/code-server/out/node/entry.js');
const OFFLINE_FLAGS = [
  '--disable-telemetry',
  '--disable-update-check',
  '--disable-proxy',
  '--disable-getting-started-override',
];

/**
 * Runs a command, and kills its own process group when stdin closes, which happens when the test process exits, even by
 * a signal.
 */
const KILL_ON_STDIN_CLOSE_SCRIPT = '("$@"; kill -9 0) & read -r _; kill -9 0';

export const hasCodeServer = existsSync(ENTRY_PATH);

export interface CodeServer {
  /** `127.0.0.1:port`. */
  host: string;
  stop(): void;
}

/** `profileDirectory` contains the editor's settings, state and extensions. */
function buildBaseArguments(profileDirectory: string): string[] {
  if (!hasCodeServer) throw new Error(`No code-server in ${INSTALL_PREFIX}. Run .ci/run, or set DOGEAR_CODE_SERVER.`);
  const pathsByFlag = { config: 'config.yaml', 'user-data-dir': 'data', 'extensions-dir': 'extensions' };
  return [
    ENTRY_PATH,
    ...Object.entries(pathsByFlag).flatMap(([flag, name]) => [`--${flag}`, join(profileDirectory, name)]),
  ];
}

const disableExtensionGallery = (env: Environment) => ({
  ...env,
  EXTENSIONS_GALLERY: '{}',
  VSCODE_IPC_HOOK_CLI: undefined,
});

export function installExtension(profileDirectory: string, env: Environment, vsixPath: string) {
  const args = [...buildBaseArguments(profileDirectory), '--install-extension', vsixPath];
  const { status, stdout, stderr } = spawnSync(NODE_PATH, args, {
    env: disableExtensionGallery(env),
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`Cannot install ${vsixPath}: ${stdout}${stderr}`);
}

export async function startCodeServer(
  profileDirectory: string,
  env: Environment,
  { trust = true } = {},
): Promise<CodeServer> {
  const args = [
    ...buildBaseArguments(profileDirectory),
    ...OFFLINE_FLAGS,
    '--bind-addr',
    '127.0.0.1:0',
    '--auth',
    'none',
    '--ignore-last-opened',
  ];
  if (trust) args.push('--disable-workspace-trust');
  const child = spawn('sh', ['-c', KILL_ON_STDIN_CLOSE_SCRIPT, 'sh', NODE_PATH, ...args], {
    env: disableExtensionGallery(env),
    detached: true,
  });
  await once(child, 'spawn');
  const stop = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
  };

  let output = '';
  const host = await new Promise<string>((resolve, reject) => {
    const onOutput = (chunk: Buffer) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec((output += chunk))?.[1];
      if (address) resolve(address);
    };
    child.stdout.on('data', onOutput);
    child.stderr.on('data', onOutput);
    child.on('exit', () => reject(new Error(`code-server exited: ${output}`)));
  });
  return { host, stop };
}
