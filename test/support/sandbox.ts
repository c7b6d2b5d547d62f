import { execFileSync, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Engine } from '../../src/core/engine/engine';

export const CLI_PATH = resolve('dist/cli.js');
/** The default date of files and commits. It is earlier than any log. */
export const DEFAULT_FILE_DATE = new Date('2026-01-01T00:00:00Z');

/** The only variables that a sandbox inherits: those that the operating system needs to start a program. */
const INHERITED_VARIABLE_PATTERN = /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|TMPDIR|TEMP|TMP|DISPLAY|XAUTHORITY)$/i;

export type FileContents = Record<string, string | Uint8Array>;

/** A temporary home directory that contains the clients' directories and Dogear's data directory. */
export class Sandbox {
  private static readonly homeDirectories: string[] = [];
  readonly home = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'dogear-')));
  readonly claudeDirectory = join(this.home, '.claude');
  readonly codexDirectory = join(this.home, '.codex');
  readonly dogearDirectory = join(this.home, '.dogear');
  readonly env: Record<string, string | undefined> = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLE_PATTERN.test(name))),
    HOME: this.home,
    USERPROFILE: this.home,
    XDG_CONFIG_HOME: join(this.home, '.config'),
    CLAUDE_CONFIG_DIR: this.claudeDirectory,
    CODEX_HOME: this.codexDirectory,
    DOGEAR_HOME: this.dogearDirectory,
    TT_USER_CONFIG: '',
    MEMORY_FILE_PATH: '',
    GIT_CONFIG_NOSYSTEM: '1',
  };

  constructor() {
    Sandbox.homeDirectories.push(this.home);
  }

  static removeAll() {
    for (const home of Sandbox.homeDirectories.splice(0))
      fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  /**
   * Writes `files` below `directory`, which is absolute or relative to `home`, and returns the directory's absolute
   * path.
   */
  writeFiles(directory: string, files: FileContents, date?: Date): string {
    const baseDirectory = resolve(this.home, directory);
    fs.mkdirSync(baseDirectory, { recursive: true });
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(resolve(baseDirectory, path)), { recursive: true });
      fs.writeFileSync(resolve(baseDirectory, path), content);
      if (date) fs.utimesSync(resolve(baseDirectory, path), date, date);
    }
    return baseDirectory;
  }

  /** Creates a git repository with `files`, written and committed at `DEFAULT_FILE_DATE`. */
  createRepository(files: FileContents, directory = 'code/shop'): string {
    const root = this.writeFiles(directory, files, DEFAULT_FILE_DATE);
    this.runGit(root, ['init', '-q', '-b', 'main']);
    this.commitAll(root, 'Start', DEFAULT_FILE_DATE);
    return root;
  }

  commitAll(root: string, message: string, date = new Date()) {
    this.runGit(root, ['add', '-A']);
    this.runGit(root, ['commit', '-q', '--allow-empty', '-m', message], date);
  }

  runGit(root: string, args: string[], date = new Date()): string {
    const env = { ...this.env, GIT_AUTHOR_DATE: date.toISOString(), GIT_COMMITTER_DATE: date.toISOString() };
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    return execFileSync('git', [...identity, ...args], { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Runs the built CLI in `cwd`. */
  runCli(cwd: string, args: string[], options: SpawnSyncOptions = {}) {
    const defaults = { cwd, env: this.env, maxBuffer: 1 << 28 };
    const result = spawnSync(process.execPath, [CLI_PATH, ...args], { ...defaults, ...options, encoding: 'utf8' });
    return { code: result.status, stdout: result.stdout, stderr: result.stderr };
  }

  /** Runs the CLI with `--json` and returns the parsed output. Throws if the exit code is not 0. */
  runCliJson(cwd: string, args: string[]): any {
    const { code, stdout, stderr } = this.runCli(cwd, [...args, '--json']);
    if (code !== 0) throw new Error(`dogear ${args.join(' ')} exited with code ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Creates an in-process engine, which is faster than running the CLI. */
  createEngine(now?: string): Engine {
    return new Engine({ env: this.env, now: now ? () => Date.parse(now) : undefined });
  }

  /** Returns the files in Dogear's data directory whose path or content contains `text`. */
  findStoredFilesContaining(text: string): string[] {
    const paths = fs.existsSync(this.dogearDirectory)
      ? fs.readdirSync(this.dogearDirectory, { recursive: true, encoding: 'utf8' })
      : [];
    return paths.filter((path) => {
      if (path.includes(text)) return true;
      const file = join(this.dogearDirectory, path);
      const bytes = fs.statSync(file).isFile() ? fs.readFileSync(file) : Buffer.alloc(0);
      return bytes.includes(text) || bytes.includes(text, 0, 'utf16le');
    });
  }
}
