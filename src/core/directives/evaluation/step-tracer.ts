import type { Directive } from '../../model/directive';
import type { Step } from '../../model/events';
import type { CommandOperation, EditOperation } from '../../model/operation';
import type { ProjectPathResolver } from '../../projects/project-path-resolver';
import { isKnown } from '../../shell/runtime/values';
import { parseCommitMessage } from '../matching/commit-message';
import { createTargetMatcher, type PathMatcher } from '../matching/path-matcher';
import { PatternBatch } from '../matching/pattern-batch';
import { createRequestTest, PromptText } from '../matching/prompt-requests';
import { CommandTracer } from './command-tracer';
import type { Matches, TraceItem, TraceStep } from './trace';

const FILE_NAME_PATTERN = /[\w-]{1,80}(\.[\w-]{1,40}){1,4}/g;

type PathResolver = (path: string) => string | undefined;

/** Matches the operations of steps against directives. Call `patterns.flush` before reading the `matches` of the results. */
export class StepTracer {
  readonly patterns = new PatternBatch();
  private readonly commandTracer: CommandTracer;
  private readonly requestTests: ((prompt: PromptText) => boolean)[];
  private readonly textChecks: { index: number; pattern: string; isTarget: PathMatcher }[];

  constructor(
    private readonly directives: Directive[],
    packageScripts: Map<string, string>,
  ) {
    this.commandTracer = new CommandTracer(directives, packageScripts, this.patterns);
    this.requestTests = directives.map(createRequestTest);
    this.textChecks = directives.flatMap((directive, index) =>
      directive.type === 'text_avoided'
        ? { index, pattern: directive.pattern, isTarget: createTargetMatcher(directive) }
        : [],
    );
  }

  traceStep(step: Step, pathResolver: ProjectPathResolver): TraceStep {
    const { id, at, events, operations = [] } = step;
    const resolvePath: PathResolver = (path) => {
      const resolvedPath = isKnown(path) ? pathResolver.resolvePath(path) : undefined;
      const { since = -Infinity, until = Infinity } = resolvedPath?.root ?? {};
      return at > since && at <= until ? resolvedPath?.path : undefined;
    };
    const items: TraceItem[] = [];
    for (const event of events) {
      if (event.kind === 'skill' || event.kind === 'compaction') items.push({ ...event });
      const path = 'path' in event && event.kind !== 'search' ? resolvePath(event.path) : undefined;
      if (path === undefined) continue;
      if (event.kind === 'read' || event.kind === 'load' || event.kind === 'mention')
        items.push({ kind: event.kind, path });
      // An edit by an MCP tool has no operation.
      else if (operations.length === 0 && event.kind === 'edit') items.push(this.traceEdit(event, path));
    }
    // The report of a background test has only an event.
    if (operations.length === 0) for (const event of events) if (event.kind === 'test') items.push({ ...event });

    let lastCommand: CommandOperation | undefined;
    for (const operation of operations) {
      if (operation.kind === 'command') {
        lastCommand = operation;
        items.push(...this.commandTracer.traceCommand(operation, resolvePath));
      } else if (operation.kind === 'edit') {
        const path = resolvePath(operation.path);
        if (path !== undefined) items.push(this.traceEdit(operation, path));
      } else if (operation.kind === 'commit') {
        if (lastCommand && resolvePath(operation.cwd) !== undefined) items.push(this.traceCommit(lastCommand));
      } else if (operation.kind === 'prompt') items.push(this.tracePrompt(operation.text));
      else items.push(operation.kind === 'test' ? operation : this.commandTracer.traceOpaqueCommand());
    }
    const agent = step.subagent && `${step.subagent} ${step.spawnedAt}`;
    return { id, at, agent, isCopied: step.copied === true, items };
  }

  private traceEdit({ addedText, replacedText, isUncertain }: EditOperation, path: string): TraceItem {
    const matches: Matches = {};
    const removals: number[] = [];
    for (const { index, pattern, isTarget } of this.textChecks) {
      if (!isTarget(path)) continue;
      matches[index] = 'possible';
      if (addedText === undefined) {
        removals.push(index);
        continue;
      }
      this.patterns.addTest(pattern, [addedText, replacedText ?? ''], (results) => {
        if (!results) return;
        // A match in text that the edit replaces may only have been retained.
        const [isAdded, wasPresent] = results;
        if (!isAdded && (wasPresent || replacedText === undefined)) removals.push(index);
        matches[index] = !isAdded ? 'none' : wasPresent || replacedText === undefined ? 'possible' : 'certain';
      });
    }
    return { kind: 'edit', path, matches, removals, isUncertain };
  }

  private traceCommit(command: CommandOperation): TraceItem {
    const message = parseCommitMessage(command);
    const matches: Matches = {};
    for (const [index, directive] of this.directives.entries()) {
      if (directive.type !== 'commit_message') continue;
      matches[index] = 'possible';
      if (!message) continue;
      const isForbidden = directive.isForbidden ?? false;
      this.patterns.addTest(directive.pattern, [message.text], (results) => {
        if (!results) return;
        matches[index] =
          results[0] !== isForbidden ? 'none' : isForbidden || message.isComplete ? 'certain' : 'possible';
      });
    }
    const skipsHooks = command.args.some((arg) => arg === '--no-verify' || arg === '-n');
    return { kind: 'publish', event: 'commit', matches, skipsHooks };
  }

  private tracePrompt(text: string): TraceItem {
    const prompt = new PromptText(text);
    const matches: Matches = {};
    const topics: number[] = [];
    for (const [index, directive] of this.directives.entries()) {
      if (this.requestTests[index]!(prompt)) matches[index] = 'certain';
      if ('topics' in directive && prompt.hasTopic(directive.topics)) topics.push(index);
    }
    const fileNames = new Set(text.match(FILE_NAME_PATTERN));
    const mentionedNames = [...fileNames].filter((name) => prompt.asksFor(name));
    return { kind: 'prompt', matches, topics, isApproval: prompt.isApproval, mentionedNames };
  }
}
