import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parse,
  parseTree,
  printParseErrorCode,
  type JSONPath,
  type ParseError,
} from 'jsonc-parser';
import { UserError } from './errors';

/** Parses JSON with comments and trailing commas. Returns undefined if `text` is blank. */
export function parseJsonc(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const line = text.slice(0, error.offset).split('\n').length;
  throw new UserError(`${file} is not valid JSON: ${printParseErrorCode(error.error)} on line ${line}.`);
}

/**
 * Sets `path` to `value`, or removes it if `value` is undefined. Comments, key order and all other keys are preserved.
 */
export function editJsonc(text: string, path: JSONPath, value: unknown): string {
  return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
}

/** Returns the 1-based line of the value at `path`; null if there is none. */
export function findJsoncLine(text: string, path: JSONPath): number | null {
  const root = parseTree(text);
  const node = root && findNodeAtLocation(root, path);
  return node ? text.slice(0, node.offset).split('\n').length : null;
}

/** Returns the first key that occurs more than once in the top-level object. */
export function findDuplicateKey(text: string): string | undefined {
  const keys = parseTree(text)?.children?.map((property) => property.children?.[0]?.value as string) ?? [];
  return keys.find((key, index) => keys.indexOf(key) < index);
}
