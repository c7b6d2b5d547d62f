import {
  parse,
  type AnyNode,
  type CallExpression,
  type Function as FunctionNode,
  type MemberExpression,
  type Property,
} from 'acorn';
import { isShellTool, type ToolUse } from '../payloads/tools';
import { applyBinaryOperator, callMethod, createGlobals, getKeys, getProperty } from './builtins';
import { LexicalScope } from './lexical-scope';
import {
  concatenateValues,
  deriveUnknownValue,
  enforceSizeLimit,
  ScriptLimitError,
  toTextFragments,
  toToolArgument,
  UnknownValue,
  type ScriptFunction,
  type ScriptValue,
  type TextFragment,
} from './values';

/** The tool uses and print calls of a script, as determined by static analysis. */
export interface ScriptTrace {
  toolUses: ToolUse[];
  /** One element per print call. */
  prints: TextFragment[][];
  /** False if the script has a syntax error or exceeds a limit. */
  isComplete: boolean;
}

/** How a statement completed; undefined for normal completion. */
type AbruptCompletion = { kind: 'break' | 'continue' | 'return'; value?: ScriptValue } | undefined;

const MAX_SOURCE_LENGTH = 1 << 20;
const MAX_VISITED_NODE_COUNT = 20_000;
const TOOLS_OBJECT = new UnknownValue();

/** Abstractly interprets the syntax tree of `source` with the values of its literals. The script is never executed. */
export function traceScript(source: string): ScriptTrace {
  const tracer = new ScriptTracer();
  try {
    if (source.length > MAX_SOURCE_LENGTH) throw new ScriptLimitError();
    tracer.run(
      parse(source, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true }),
    );
    return { ...tracer.result, isComplete: true };
  } catch {
    return { ...tracer.result, isComplete: false };
  }
}

class ScriptTracer {
  readonly result: Pick<ScriptTrace, 'toolUses' | 'prints'> = { toolUses: [], prints: [] };
  private visitedNodeCount = 0;

  run(program: AnyNode): void {
    const print: ScriptFunction = ([value]) => void this.result.prints.push(toTextFragments(value));
    const globals = createGlobals().set('text', print).set('notify', print).set('tools', TOOLS_OBJECT);
    this.execute(program, new LexicalScope(undefined, globals.set('console', new Map([['log', print]]))));
  }

  private execute(node: AnyNode | null | undefined, scope: LexicalScope): AbruptCompletion {
    if (++this.visitedNodeCount > MAX_VISITED_NODE_COUNT) throw new ScriptLimitError();
    switch (node?.type) {
      case 'Program':
      case 'BlockStatement':
        return this.executeBlock(node.body, new LexicalScope(scope));
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) this.bindPattern(id, this.evaluate(init, scope), scope);
        return undefined;
      case 'IfStatement': {
        const test = this.evaluate(node.test, scope);
        if (!(test instanceof UnknownValue)) return this.execute(test ? node.consequent : node.alternate, scope);
        // Either branch may have run, so both are traced. The output determines which one did.
        const [consequentCompletion, alternateCompletion] = [
          this.execute(node.consequent, scope),
          this.execute(node.alternate, scope),
        ];
        return (
          consequentCompletion &&
          alternateCompletion && {
            kind: consequentCompletion.kind,
            value: deriveUnknownValue([consequentCompletion.value, alternateCompletion.value]),
          }
        );
      }
      case 'SwitchStatement':
        // Any case may have run, so all are traced. The output determines which one did.
        this.evaluate(node.discriminant, scope);
        for (const { consequent } of node.cases) this.executeBlock(consequent, new LexicalScope(scope));
        return undefined;
      case 'LabeledStatement':
        return this.execute(node.body, scope);
      case 'ForInStatement':
      case 'ForOfStatement': {
        const iterable = this.evaluate(node.right, scope);
        const items = node.type === 'ForInStatement' ? getKeys(iterable) : iterable;
        const target = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : node.left;
        for (const item of Array.isArray(items) ? items : [items]) {
          const iterationScope = new LexicalScope(scope);
          this.bindPattern(target, item, iterationScope);
          const completion = this.execute(node.body, iterationScope);
          if (completion && completion.kind !== 'continue')
            return completion.kind === 'return' ? completion : undefined;
        }
        return undefined;
      }
      case 'ForStatement':
        this.execute(node.init, (scope = new LexicalScope(scope)));
        return this.executeLoop(node, scope);
      case 'WhileStatement':
      case 'DoWhileStatement':
        return this.executeLoop(node, scope);
      case 'TryStatement': {
        const completion = this.execute(node.block, scope);
        return this.execute(node.finalizer, scope) ?? completion;
      }
      case 'ReturnStatement':
        return { kind: 'return', value: this.evaluate(node.argument, scope) };
      case 'BreakStatement':
        return { kind: 'break' };
      case 'ContinueStatement':
        return { kind: 'continue' };
      default:
        return void this.evaluate(node, scope);
    }
  }

  private executeBlock(statements: AnyNode[], scope: LexicalScope): AbruptCompletion {
    for (const node of statements) {
      if (node.type === 'FunctionDeclaration') this.bindPattern(node.id, this.createClosure(node, scope), scope);
    }
    for (const node of statements) {
      const completion = this.execute(node, scope);
      if (completion) return completion;
    }
    return undefined;
  }

  /** A loop with an unknown condition is traced for one iteration. */
  private executeLoop(
    loop: { test?: AnyNode | null; update?: AnyNode | null; body: AnyNode },
    scope: LexicalScope,
  ): AbruptCompletion {
    for (;;) {
      const test = loop.test && loop.test.type !== 'Literal' ? this.evaluate(loop.test, scope) : new UnknownValue();
      const completion = test ? this.execute(loop.body, scope) : undefined;
      if (completion?.kind === 'return') return completion;
      if (!test || test instanceof UnknownValue || completion?.kind === 'break') return undefined;
      this.evaluate(loop.update, scope);
    }
  }

  private evaluate(node: AnyNode | null | undefined, scope: LexicalScope): ScriptValue {
    if (++this.visitedNodeCount > MAX_VISITED_NODE_COUNT) throw new ScriptLimitError();
    switch (node?.type) {
      case undefined:
        return undefined;
      case 'Literal':
        return node.value instanceof RegExp || typeof node.value === 'bigint' ? new UnknownValue() : node.value;
      case 'Identifier':
        return scope.get(node.name);
      case 'TemplateLiteral':
      case 'TaggedTemplateExpression': {
        // The only tag that scripts use is `String.raw`.
        const { quasis, expressions } = node.type === 'TemplateLiteral' ? node : node.quasi;
        const texts = quasis.map(({ value }) => (node.type === 'TemplateLiteral' ? value.cooked : value.raw));
        return concatenateValues(
          texts.flatMap((text, index) => (index > 0 ? [this.evaluate(expressions[index - 1], scope), text] : [text])),
        );
      }
      case 'ArrayExpression':
        return this.evaluateAll(node.elements, scope);
      case 'ObjectExpression':
        return new Map(
          node.properties.flatMap((field): [string, ScriptValue][] => {
            if (field.type === 'Property')
              return [[this.evaluateKeyAsString(field, scope), this.evaluate(field.value, scope)]];
            const spreadValue = this.evaluate(field.argument, scope);
            return spreadValue instanceof Map ? enforceSizeLimit([...spreadValue]) : [['output', spreadValue]];
          }),
        );
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return this.createClosure(node, scope);
      case 'AwaitExpression':
        return this.evaluate(node.argument, scope);
      case 'ExpressionStatement':
      case 'ChainExpression':
        return this.evaluate(node.expression, scope);
      case 'MemberExpression':
        return this.getMember(this.evaluate(node.object, scope), this.evaluateKey(node, scope));
      case 'CallExpression':
        return this.evaluateCall(node, scope);
      case 'UnaryExpression': {
        const value = this.evaluate(node.argument, scope);
        if (node.operator === '-') return applyBinaryOperator('-', 0, value);
        return node.operator === '!' && !(value instanceof UnknownValue) ? !value : new UnknownValue();
      }
      case 'BinaryExpression':
        return applyBinaryOperator(node.operator, this.evaluate(node.left, scope), this.evaluate(node.right, scope));
      case 'LogicalExpression': {
        const left = this.evaluate(node.left, scope);
        if (left instanceof UnknownValue) return deriveUnknownValue([left, this.evaluate(node.right, scope)]);
        const isShortCircuited =
          node.operator === '&&' ? !left : node.operator === '||' ? left : left !== undefined && left !== null;
        return isShortCircuited ? left : this.evaluate(node.right, scope);
      }
      case 'ConditionalExpression': {
        const test = this.evaluate(node.test, scope);
        if (test instanceof UnknownValue)
          return deriveUnknownValue(this.evaluateAll([node.consequent, node.alternate], scope));
        return this.evaluate(test ? node.consequent : node.alternate, scope);
      }
      case 'AssignmentExpression': {
        const right = this.evaluate(node.right, scope);
        const operator = node.operator.slice(0, -1);
        return this.assign(
          node.left,
          operator ? applyBinaryOperator(operator, this.evaluate(node.left, scope), right) : right,
          scope,
        );
      }
      case 'UpdateExpression': {
        const oldValue = this.evaluate(node.argument, scope);
        const newValue = this.assign(node.argument, applyBinaryOperator(node.operator.charAt(0), oldValue, 1), scope);
        return node.prefix ? newValue : oldValue;
      }
      default:
        return new UnknownValue();
    }
  }

  private evaluateAll(nodes: (AnyNode | null)[], scope: LexicalScope): ScriptValue[] {
    const evaluateElement = (node: AnyNode | null) =>
      node?.type === 'SpreadElement' ? this.evaluate(node.argument, scope) : [this.evaluate(node, scope)];
    return enforceSizeLimit(nodes.flatMap(evaluateElement));
  }

  private evaluateCall({ callee, arguments: nodes }: CallExpression, scope: LexicalScope): ScriptValue {
    const isMethod = callee.type === 'MemberExpression';
    const target = this.evaluate(isMethod ? callee.object : callee, scope);
    const args = this.evaluateAll(nodes, scope);
    if (!isMethod) return typeof target === 'function' ? target(args) : deriveUnknownValue(args);
    const name = this.evaluateKeyAsString(callee, scope);
    return target === TOOLS_OBJECT ? this.recordToolUse(name, args) : callMethod(target, name, args);
  }

  private getMember(target: ScriptValue, key: ScriptValue): ScriptValue {
    return target === TOOLS_OBJECT && typeof key === 'string'
      ? (args) => this.recordToolUse(key, args)
      : getProperty(target, key);
  }

  private recordToolUse(name: string, args: ScriptValue[]): ScriptValue {
    // `write_stdin` polls for more output of the preceding shell command, so its result is attributed to that command.
    if (name === 'write_stdin')
      return new UnknownValue([{ toolUse: this.result.toolUses.findLast((toolUse) => isShellTool(toolUse.name)) }]);
    const fields = args[0] instanceof Map ? [...args[0]] : [['input', args[0]] as const];
    const toolUse = { name, input: Object.fromEntries(fields.map(([key, value]) => [key, toToolArgument(value)])) };
    this.result.toolUses.push(toolUse);
    return new UnknownValue([{ toolUse }]);
  }

  private createClosure({ params, body }: FunctionNode, outerScope: LexicalScope): ScriptFunction {
    return (args) => {
      const scope = new LexicalScope(outerScope);
      this.bindArrayPattern(params, args, scope);
      return body.type === 'BlockStatement' ? this.execute(body, scope)?.value : this.evaluate(body, scope);
    };
  }

  private bindPattern(pattern: AnyNode | null | undefined, value: ScriptValue, scope: LexicalScope): void {
    if (pattern?.type === 'Identifier') scope.declare(pattern.name, value);
    else if (pattern?.type === 'ArrayPattern') this.bindArrayPattern(pattern.elements, value, scope);
    else if (pattern?.type === 'AssignmentPattern') {
      this.bindPattern(pattern.left, value ?? this.evaluate(pattern.right, scope), scope);
    } else if (pattern?.type === 'ObjectPattern') {
      for (const field of pattern.properties) {
        if (field.type === 'Property')
          this.bindPattern(field.value, this.getMember(value, this.evaluateKey(field, scope)), scope);
        else this.bindPattern(field.argument, value, scope);
      }
    }
  }

  private bindArrayPattern(patterns: (AnyNode | null)[], list: ScriptValue, scope: LexicalScope): void {
    patterns.forEach((pattern, index) => {
      if (pattern?.type === 'RestElement')
        this.bindPattern(pattern.argument, callMethod(list, 'slice', [index]), scope);
      else this.bindPattern(pattern, getProperty(list, index), scope);
    });
  }

  private assign(target: AnyNode, value: ScriptValue, scope: LexicalScope): ScriptValue {
    if (target.type === 'Identifier') scope.assign(target.name, value);
    else if (target.type === 'MemberExpression') {
      const targetObject = this.evaluate(target.object, scope);
      const key = this.evaluateKey(target, scope);
      if (targetObject instanceof Map && typeof key === 'string') targetObject.set(key, value);
      if (Array.isArray(targetObject) && typeof key === 'number' && key <= targetObject.length)
        targetObject[key] = value;
    } else this.bindPattern(target, value, scope);
    return value;
  }

  private evaluateKey(node: MemberExpression | Omit<Property, 'value'>, scope: LexicalScope): ScriptValue {
    const key = 'key' in node ? node.key : node.property;
    return !node.computed && key.type === 'Identifier' ? key.name : this.evaluate(key, scope);
  }

  private evaluateKeyAsString(node: MemberExpression | Property, scope: LexicalScope): string {
    const key = this.evaluateKey(node, scope);
    return typeof key === 'string' || typeof key === 'number' ? String(key) : '';
  }
}
