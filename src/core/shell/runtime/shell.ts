import { isAbsolutePath, resolvePath } from '../../fs/paths';
import { getFailureWeight } from './failure-evidence';
import type { Invocation, Replay } from './replay';
import { recordScriptDocPaths } from './script-doc-paths';
import { createTextChunk, OPAQUE_CHUNK, type Stream } from './stream';
import { isKnown, UNKNOWN } from './values';

/** Simulates a program. Returns whether it succeeded. */
export type Program = (args: string[], shell: Shell, name: string) => boolean;
export type ProgramTable = Record<string, Program>;

export const defineAliases = (names: string, program: Program): ProgramTable =>
  Object.fromEntries(names.split(' ').map((name) => [name, program]));

export const getProgramName = (word: string): string => word.replace(/^.*[\\/]|\.(exe|cmd|bat)$/gis, '').toLowerCase();

/** The state of one shell process, in any dialect. */
export class Shell {
  stdin: Stream = [];
  stdout: Stream;
  stderr: Stream;
  /** Every variable is an array; `@` holds the positional parameters. */
  variables = new Map<string, string[]>();
  functions = new Map<string, Program>();
  options = new Set<string>();
  directoryStack: string[] = [];
  succeeded = true;
  /** Set while control is exiting a loop, a function or the shell. */
  pendingJump: 'break' | 'continue' | 'return' | 'exit' | undefined;

  constructor(
    readonly replay: Replay,
    private readonly findProgram: (name: string) => Program,
    public cwd: string,
  ) {
    this.stdout = this.stderr = replay.visibleOutput;
  }

  createSubshell(stdin = this.stdin, stdout = this.stdout): Shell {
    this.replay.consumeSteps(this.variables.size / 10);
    const child = new Shell(this.replay, this.findProgram, this.cwd);
    child.stdin = stdin;
    child.stdout = stdout;
    child.stderr = this.stderr;
    child.variables = new Map(this.variables);
    child.functions = new Map(this.functions);
    child.options = new Set(this.options);
    child.succeeded = this.succeeded;
    return child;
  }

  runCommand([word, ...args]: string[]): boolean {
    if (word === undefined) return true;
    const name = getProgramName(word);
    const program = this.functions.get(word) ?? this.findProgram(name);
    const { replay, cwd, stdin } = this;
    const [chunk] = stdin;
    const invocation: Invocation = {
      kind: 'invocation',
      name,
      args: [word, ...args],
      cwd,
      input: name === 'git' && stdin.length === 1 && chunk?.kind === 'text' ? chunk.lines.join('\n') : undefined,
      succeeded: false,
      assumptionCount: replay.assumptions.size,
      mayBeSkipped: replay.mayBeTerminated,
    };
    if (!this.functions.has(word)) replay.trace.push(invocation);
    return (invocation.succeeded = replay.runNested(() => program(args, this, name)));
  }

  /** Clears `pendingJump` if it equals `jump`, and returns whether it did. */
  consumeJump(jump: Shell['pendingJump']): boolean {
    if (this.pendingJump !== jump) return false;
    this.pendingJump = undefined;
    return true;
  }

  /** Simulates a program whose behaviour is unknown. */
  runOpaque(name: string, args: string[]): boolean {
    recordScriptDocPaths(name, args, this);
    this.print([OPAQUE_CHUNK]);
    return this.assumeSuccess(name, args);
  }

  assumeSuccess(name: string, args: string[]): boolean {
    const weight = getFailureWeight(name, this.replay.context.output);
    return this.replay.assume(`${name} ${args.join(' ')} succeeded`, true, weight);
  }

  print(stream: Stream): true {
    this.replay.consumeSteps(stream.length);
    for (const chunk of stream) this.stdout.push(chunk);
    return true;
  }

  /** Resolves `word` to an absolute path. Returns undefined if the path cannot be determined. */
  resolvePath(word: string): string | undefined {
    const isPath = word !== '' && word.length < 1024 && isKnown(word) && !word.includes('\n');
    return isPath && (isKnown(this.cwd) || isAbsolutePath(word)) ? resolvePath(this.cwd, word) : undefined;
  }

  /** Returns the content of the file `word`, or undefined if it could not be opened. */
  openFile(word: string): Stream | undefined {
    if (word === '-' || word === '/dev/stdin') return this.stdin.splice(0);
    const path = this.resolvePath(word);
    if (path === undefined) return this.assumeSuccess('open', [word]) ? [OPAQUE_CHUNK] : undefined;
    const content = this.replay.files.open(path, word, this.stderr === this.replay.visibleOutput);
    const errorMessage = content ? undefined : this.replay.context.output.findFileError(path, word);
    if (errorMessage) this.stderr.push(createTextChunk([errorMessage]));
    return content;
  }

  /**
   * Calls `callback` for each file in `words`, or for stdin if `words` is empty. Returns false if a file could not be
   * opened.
   */
  forEachInput(words: string[], callback: (content: Stream, word: string) => void): boolean {
    let allOpened = true;
    for (const word of words.length ? words : ['-']) {
      const content = this.openFile(word);
      if (content) callback(content, word);
      else allOpened = false;
    }
    return allOpened;
  }

  writeFile(word: string, content: Stream): void {
    const path = this.resolvePath(word);
    if (path !== undefined && this.replay.files.write(path, content)) this.replay.recordEffect({ kind: 'edit', path });
  }

  changeDirectory(word: string): boolean {
    const path = this.resolvePath(word);
    if (
      path !== undefined &&
      !this.replay.files.canEnterDirectory(path, word, this.stderr === this.replay.visibleOutput)
    )
      return false;
    this.variables.set('OLDPWD', [this.cwd]);
    this.cwd = path ?? UNKNOWN;
    return true;
  }

  /** Finds the root of the repository that contains `cwd`. */
  findRepositoryRoot(): string {
    const { tree } = this.replay.context;
    let directory = this.cwd;
    while (isKnown(directory) && !tree.getEntry(`${directory}/.git`)) {
      const parent = resolvePath(directory, '..');
      if (parent.length >= directory.length || !tree.isInProject(parent)) break;
      directory = parent;
    }
    return directory;
  }
}
