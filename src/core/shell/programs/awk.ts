import { applyOperator } from '../runtime/operators';
import { parseOptions } from '../runtime/options';
import { defineAliases, type Program, type ProgramTable, type Shell } from '../runtime/shell';
import { discardLineRanges, OPAQUE_CHUNK, type Stream } from '../runtime/stream';
import { isKnown } from '../runtime/values';
import { AwkParser, type AwkExpression, type AwkStatement } from './awk-parser';
import { printFiltered, reformatLines } from './filters';
import { convertPosixRegex, runLineProgram, type LineCursor } from './line-program';
import { recordStreamSearch } from './search';

type AwkValue = number | string;

const runAwk: Program = (args, shell) => {
  const options = parseOptions(args, 'F v f i');
  const source = options.hasOption('f') ? '' : (options.operands.shift() ?? '');
  const isAssignment = (word: string) => /^\w+=/.test(word);
  const files = options.operands.filter((word) => !isAssignment(word));
  if (options.getValue('i') === 'inplace')
    return shell.forEachInput(files, (_, word) => shell.writeFile(word, [OPAQUE_CHUNK]));

  const initialAssignments = [...options.getValues('v'), ...options.operands.filter(isAssignment)];
  const program = source && [source, ...initialAssignments].every(isKnown) ? tryParseAwk(source) : undefined;
  const applyProgram = (input: Stream) =>
    program ? runAwkProgram(program, source, initialAssignments, input, shell) : discardLineRanges(input, true);
  // A program that uses per-file line numbers runs on each file separately.
  if (/\bFNR\b|nextfile/.test(source))
    return shell.forEachInput(files, (content) => shell.print(applyProgram(content)));
  return printFiltered(files, shell, applyProgram);
};

function tryParseAwk(source: string): AwkParser | undefined {
  try {
    return new AwkParser(source);
  } catch {
    return undefined;
  }
}

function runAwkProgram(
  { beginStatements, rules }: AwkParser,
  source: string,
  initialAssignments: string[],
  input: Stream,
  shell: Shell,
): Stream {
  if (!rules.some(canPrintLines)) return [OPAQUE_CHUNK];
  // `awk '/x/'` is equivalent to grep.
  const isSearch = (rule: AwkStatement) =>
    rule.kind === 'if' &&
    rule.test.kind === 'regex' &&
    !rule.rangeEnd &&
    rule.then.every(({ kind }) => kind === 'print');
  if (rules.every(isSearch)) return recordStreamSearch(input, shell);
  const output = runLineProgram(input, [source, ...initialAssignments].join(), shell, () => {
    const interpreter = new AwkInterpreter(initialAssignments);
    return (cursor) => {
      if (cursor.lineNumber === 1) interpreter.executeStatements(beginStatements, cursor);
      interpreter.executeStatements(rules, cursor);
    };
  });
  return reformatLines(output);
}

function canPrintLines(statement: AwkStatement): boolean {
  if (statement.kind === 'if') return [...statement.then, ...statement.elseStatements].some(canPrintLines);
  return statement.kind === 'print' && statement.printsLine;
}

class AwkInterpreter {
  private readonly variables = new Map<string, AwkValue>();
  private readonly activeRanges = new Set<AwkStatement>();

  constructor(initialAssignments: string[]) {
    for (const [name = '', ...rest] of initialAssignments.map((assignment) => assignment.split('='))) {
      const value = rest.join('=');
      this.variables.set(name, /^\d+$/.test(value) ? Number(value) : value);
    }
  }

  /** Returns false if processing of the current line has ended. */
  executeStatements(statements: AwkStatement[], cursor: LineCursor): boolean {
    return statements.every((statement) => {
      switch (statement.kind) {
        case 'if': {
          const isMatch = this.activeRanges.has(statement) || this.evaluateExpression(statement.test, cursor);
          const isRangeActive = isMatch && statement.rangeEnd && !this.evaluateExpression(statement.rangeEnd, cursor);
          this.activeRanges[isRangeActive ? 'add' : 'delete'](statement);
          return this.executeStatements(isMatch ? statement.then : statement.elseStatements, cursor);
        }
        case 'print':
          if (statement.printsLine) cursor.printLine();
          return true;
        case 'next':
        case 'nextfile':
        case 'exit':
          cursor.hasQuit = statement.kind !== 'next';
          return false;
        case 'unknown':
          return true;
        default:
          this.evaluateExpression(statement, cursor);
          return true;
      }
    });
  }

  private evaluateExpression(node: AwkExpression, cursor: LineCursor): AwkValue {
    switch (node.kind) {
      case 'constant':
        return node.value;
      case 'line':
        return cursor.text;
      case 'regex':
        return Number(cursor.matchesRegex(node.regex));
      case 'variable':
        if (node.name === 'NR' || node.name === 'FNR') return cursor.lineNumber;
        if (node.name === 'NF') return cursor.text.match(/\S+/g)?.length ?? 0;
        return node.name === 'length' ? cursor.text.length : (this.variables.get(node.name) ?? 0);
      case 'assign': {
        const [previousValue, value] = [
          this.variables.get(node.name) ?? 0,
          this.evaluateExpression(node.value, cursor),
        ];
        this.variables.set(node.name, value);
        return node.returnsPreviousValue ? previousValue : value;
      }
      case 'binary':
        return this.evaluateBinary(node.operator, node.left, node.right, cursor);
      case 'unknown':
        cursor.isIndeterminate = true;
        return 0;
    }
  }

  private evaluateBinary(operator: string, left: AwkExpression, right: AwkExpression, cursor: LineCursor): AwkValue {
    if (operator.endsWith('~')) {
      cursor.isIndeterminate ||= left.kind !== 'line';
      const regex =
        right.kind === 'regex' ? right.regex : convertPosixRegex(String(this.evaluateExpression(right, cursor)), true);
      return Number(cursor.matchesRegex(regex) === (operator === '~'));
    }
    const a = this.evaluateExpression(left, cursor);
    if (operator === '&&') return a && this.evaluateExpression(right, cursor);
    if (operator === '||') return a || this.evaluateExpression(right, cursor);
    const b = this.evaluateExpression(right, cursor);
    if (operator === '!') return Number(!b);
    if (operator === '==' || operator === '!=') return Number((String(a) === String(b)) === (operator === '=='));
    return applyOperator(operator, Number(a), Number(b));
  }
}

export const AWK_PROGRAMS: ProgramTable = defineAliases('awk gawk mawk nawk', runAwk);
