const OPERATORS = new Map<string, (a: number, b: number) => number | boolean>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
]);

/** Maps the comparison operators of `test` and PowerShell to their symbols. */
export const NAMED_COMPARISONS = new Map(
  Object.entries({ '-lt': '<', '-le': '<=', '-gt': '>', '-ge': '>=', '-eq': '==', '-ne': '!=' }),
);

/** Applies an arithmetic or comparison `operator` for bash, awk and PowerShell. NaN represents an unknown number. */
export function applyOperator(operator: string, a: number, b: number): number {
  return Number.isNaN(a) || Number.isNaN(b) ? NaN : Number(OPERATORS.get(operator)?.(a, b));
}
