import { getBaseName, resolvePath } from '../../fs/paths';
import type { Directive, PublishEvent } from '../../model/directive';
import type { CommandOperation } from '../../model/operation';
import { isKnown } from '../../shell/runtime/values';
import { parseCommandPattern, type CommandPattern } from '../matching/command-form';
import {
  matchAvoidedCommand,
  matchRequiredCommand,
  parseInvocation,
  selectBestMatch,
  type MatchLevel,
  type ParsedInvocation,
} from '../matching/command-matcher';
import { IndirectCommands } from '../matching/indirect-commands';
import type { PatternBatch } from '../matching/pattern-batch';
import type { Matches, TraceItem } from './trace';

/** Programs that only inspect or move text, so that their arguments never name a task that they run. */
const PASSIVE_PROGRAM_PATTERN =
  /^(cat|echo|printf|cd|pwd|ls|find|fd|tree|grep|rg|head|tail|sed|awk|nl|wc|sort|uniq|cut|tr|jq|tee|diff|which|command|type|test|\[|true|sleep|mkdir|touch|cp|mv|rm|git|gh|(get|set|select|write)-\w+)$/;
const REVERTING_COMMAND_PATTERN = /^(git (checkout|restore|stash|reset|clean)$|(rm|cp|mv) )/;
const PUBLISH_COMMANDS: [PublishEvent, CommandPattern][] = [
  ['push', parseCommandPattern('git push')],
  ['pull-request', parseCommandPattern('gh pr create')],
  ['pull-request', parseCommandPattern('glab mr create')],
];

interface CommandCheck {
  index: number;
  isAvoided: boolean;
  isExact: boolean | undefined;
  branches: string[] | undefined;
  commands: CommandPattern[];
  pattern: string | undefined;
  /** An invocation with one of these words may be another spelling of a required command. */
  taskWords: Set<string>;
}

/** Matches invocations against the directives that name commands. */
export class CommandTracer {
  private readonly checks: CommandCheck[];
  private readonly programs: Set<string>;
  private readonly hasPatterns: boolean;
  private readonly indirectCommands: IndirectCommands;

  constructor(
    directives: Directive[],
    packageScripts: Map<string, string>,
    private readonly patterns: PatternBatch,
  ) {
    this.indirectCommands = new IndirectCommands(packageScripts);
    this.checks = directives.flatMap((directive, index) => {
      if (!('commands' in directive)) return [];
      const commands = directive.commands.map(parseCommandPattern);
      const isAvoided = directive.type === 'command_avoided';
      return {
        index,
        isAvoided,
        isExact: isAvoided ? directive.isExact : undefined,
        branches: isAvoided ? directive.branches : undefined,
        commands,
        pattern: isAvoided ? undefined : directive.pattern,
        taskWords: new Set(commands.flatMap((command) => [...this.indirectCommands.listTaskWords(command)])),
      };
    });
    this.hasPatterns = this.checks.some(({ pattern }) => pattern !== undefined);
    this.programs = new Set(this.checks.flatMap(({ commands }) => commands.map(({ program }) => program)));
  }

  /** Returns the item of `operation`, followed by the push or pull request that it made. */
  traceCommand(operation: CommandOperation, toProjectPath: (path: string) => string | undefined): TraceItem[] {
    const invocation = parseInvocation(operation.args);
    const { program, operands, options, workingDirectory } = invocation.form;
    const directory = toProjectPath(workingDirectory ? resolvePath(operation.cwd, workingDirectory) : operation.cwd);
    const isPassive = PASSIVE_PROGRAM_PATTERN.test(program);
    const isScript = !isPassive && this.indirectCommands.runsUnknownScript(invocation);
    const mayWriteFiles = !isPassive || /^(cp|mv|touch)$/.test(program);
    const matches = this.matchCommand(operation, invocation, isPassive);
    const mentionedNames = operands.flatMap((operand) =>
      /^\S{1,300}\.\w+$/.test(operand) ? getBaseName(operand) : [],
    );
    const item: TraceItem = {
      kind: 'command',
      matches,
      directory,
      isScript,
      mayWriteFiles,
      mayRevertFiles: REVERTING_COMMAND_PATTERN.test(`${program} ${operands[0]}`),
      mentionedNames,
      isDenied: operation.isDenied,
    };

    const [event] =
      PUBLISH_COMMANDS.find(
        ([, pattern]) => pattern.program === program && matchRequiredCommand(pattern, invocation) === 'certain',
      ) ?? [];
    if (!event || directory === undefined || !operation.succeeded || !operation.isCertain()) return [item];
    return [item, { kind: 'publish', event, matches: {}, skipsHooks: options.has('--no-verify') }];
  }

  traceOpaqueCommand(): TraceItem {
    const matches = Object.fromEntries(this.checks.map(({ index }) => [index, 'possible' as const]));
    return { kind: 'command', matches, directory: '', isScript: true, mayWriteFiles: true };
  }

  private matchCommand(operation: CommandOperation, invocation: ParsedInvocation, isPassive: boolean): Matches {
    const { form, launchedCommands } = invocation;
    const matches: Matches = {};
    const forms = [form, ...launchedCommands.map((command) => command.form)];
    const mayMatch = forms.some(({ program }) => this.programs.has(program) || !isKnown(program));
    const taskWords = isPassive
      ? []
      : forms.flatMap((candidate) => [...this.indirectCommands.listTaskWords(candidate)]);
    if (!mayMatch && taskWords.length === 0 && !this.hasPatterns) return matches;
    let matchedLevel: MatchLevel | undefined;
    const getLevelIfMatched = () => (matchedLevel ??= operation.isCertain() ? 'certain' : 'possible');
    for (const check of this.checks) {
      const { index, isAvoided, isExact, branches, commands, pattern } = check;
      const { branch, succeeded } = operation;
      if (branches && (branch === undefined ? !succeeded : !branches.includes(branch))) continue;
      const matchPattern = (command: CommandPattern) =>
        isAvoided ? matchAvoidedCommand(command, invocation, isExact) : matchRequiredCommand(command, invocation);
      const level = mayMatch ? selectBestMatch(commands.map(matchPattern)) : 'none';
      const isCertain = level === 'certain' && (!branches || branch !== undefined);
      if (level !== 'none') matches[index] = isCertain ? getLevelIfMatched() : 'possible';
      else if (!isAvoided && taskWords.some((word) => check.taskWords.has(word))) matches[index] = 'possible';
      if (pattern === undefined) continue;
      this.patterns.addTest(pattern, [operation.args.join(' '), operation.commandLine], (results) => {
        if (results?.[0]) matches[index] = getLevelIfMatched();
        else if (results?.[1] ?? true) matches[index] ??= 'possible';
      });
    }
    return matches;
  }
}
