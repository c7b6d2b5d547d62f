import { convertPosixRegex } from './line-program';

export type AwkExpression =
  | { kind: 'constant'; value: number | string }
  | { kind: 'variable'; name: string }
  | { kind: 'line' }
  | { kind: 'regex'; regex: string }
  | { kind: 'assign'; name: string; value: AwkExpression; returnsPreviousValue?: boolean }
  | { kind: 'binary'; operator: string; left: AwkExpression; right: AwkExpression }
  /** A field, a function call or an array element. */
  | { kind: 'unknown' };

export type AwkStatement =
  | AwkExpression
  | { kind: 'print'; printsLine: boolean }
  | { kind: 'if'; test: AwkExpression; rangeEnd?: AwkExpression; then: AwkStatement[]; elseStatements: AwkStatement[] }
  | { kind: 'next' | 'nextfile' | 'exit' };

const TOKEN_PATTERN =
  /#.*|"(?:\\.|[^"\\])*"|(?<![\w)\]"] *)\/(?:\\.|\[[^\]]*\]|[^/\\[\n])+\/|\$?\w+|&&|\|\||\+\+|--|!~|[-+<>=!]=|\n|\S/g;
const PRECEDENCE = [['||'], ['&&'], ['~', '!~'], ['<', '<=', '>', '>=', '==', '!='], ['+', '-'], ['*', '/', '%']];
const createConstant = (value: number | string): AwkExpression => ({ kind: 'constant', value });
const createBinary = (operator: string, left: AwkExpression, right: AwkExpression): AwkExpression => ({
  kind: 'binary',
  operator,
  left,
  right,
});

/**
 * Parses the subset of awk that selects lines. Each rule becomes an `if` statement. Throws a SyntaxError for other
 * syntax.
 */
export class AwkParser {
  readonly beginStatements: AwkStatement[] = [];
  readonly rules: AwkStatement[] = [];
  private readonly tokens: string[];

  constructor(source: string) {
    this.tokens = (source.match(TOKEN_PATTERN) ?? []).filter((token) => !token.startsWith('#')).reverse();
    while (this.skipSeparators()) {
      if (this.acceptToken('BEGIN')) this.beginStatements.push(...this.parseStatement());
      else if (this.acceptToken('END')) this.parseStatement();
      else {
        const test = this.nextToken === '{' ? createConstant(1) : this.parseExpression();
        const rangeEnd = this.acceptToken(',') ? this.parseExpression() : undefined;
        const then: AwkStatement[] =
          this.nextToken === '{' ? this.parseStatement() : [{ kind: 'print', printsLine: true }];
        this.rules.push({ kind: 'if', test, rangeEnd, then, elseStatements: [] });
      }
    }
  }

  private get nextToken(): string {
    return this.tokens.at(-1) ?? '';
  }

  private acceptToken(...expected: string[]): string | undefined {
    return expected.includes(this.nextToken) ? this.tokens.pop() : undefined;
  }

  private skipSeparators(): boolean {
    while (this.acceptToken(';', '\n'));
    return this.tokens.length > 0;
  }

  private parseStatement(): AwkStatement[] {
    if (this.acceptToken('{')) {
      const block = [];
      while (this.skipSeparators() && !this.acceptToken('}')) block.push(...this.parseStatement());
      return block;
    }
    if (this.acceptToken('if')) {
      const test = this.parseOperand();
      const then = this.parseStatement();
      this.skipSeparators();
      return [{ kind: 'if', test, then, elseStatements: this.acceptToken('else') ? this.parseStatement() : [] }];
    }
    const keyword = this.acceptToken('print', 'printf', 'next', 'nextfile', 'exit');
    if (!keyword) return [this.parseExpression()];
    const args = [];
    while (!['', ';', '\n', '}'].includes(this.nextToken)) args.push(this.tokens.pop());
    if (!keyword.startsWith('print')) return [{ kind: keyword as 'next' | 'nextfile' | 'exit' }];
    const hidesLineText = args.includes('>') || args.includes('|') || args.includes('length');
    return [{ kind: 'print', printsLine: !hidesLineText && (args.length === 0 || args.includes('$0')) }];
  }

  private parseExpression(level = 0): AwkExpression {
    const operators = PRECEDENCE[level];
    if (!operators) return this.parseOperand();
    let left = this.parseExpression(level + 1);
    for (let operator; (operator = this.acceptToken(...operators));)
      left = createBinary(operator, left, this.parseExpression(level + 1));
    return left;
  }

  private parseOperand(): AwkExpression {
    const token = this.tokens.pop() ?? '';
    if (token === '(') {
      const innerExpression = this.parseExpression();
      if (this.acceptToken(')')) return innerExpression;
    }
    if (token === '!') return createBinary('!', createConstant(0), this.parseOperand());
    if (token === '-') return createBinary('-', createConstant(0), this.parseOperand());
    if (token === '++' || token === '--')
      return this.createCompoundAssignment(this.tokens.pop() ?? '', token, createConstant(1));
    if (/^\d+$/.test(token)) return createConstant(Number(token));
    if (token.startsWith('"')) return createConstant(token.slice(1, -1));
    if (/^\/.+\/$/.test(token)) return { kind: 'regex', regex: convertPosixRegex(token.slice(1, -1), true) };
    if (token.startsWith('$')) return { kind: token === '$0' ? 'line' : 'unknown' };
    if (!/^\w+$/.test(token) || /^(for|while|getline|function)$/.test(token))
      throw new SyntaxError(`Unsupported awk token "${token}".`);
    if (this.acceptToken('(')) {
      while (this.nextToken && !this.acceptToken(')')) this.tokens.pop();
      return { kind: 'unknown' };
    }
    const operator = this.acceptToken('=', '+=', '-=', '++', '--');
    if (!operator) return { kind: 'variable', name: token };
    if (operator === '=') return { kind: 'assign', name: token, value: this.parseExpression() };
    if (operator.endsWith('=')) return this.createCompoundAssignment(token, operator, this.parseExpression());
    return this.createCompoundAssignment(token, operator, createConstant(1), true);
  }

  private createCompoundAssignment(
    name: string,
    operator: string,
    operand: AwkExpression,
    returnsPreviousValue = false,
  ): AwkExpression {
    return {
      kind: 'assign',
      name,
      value: createBinary(operator.charAt(0), { kind: 'variable', name }, operand),
      returnsPreviousValue,
    };
  }
}
