import type { Directive, DirectiveType } from '../model/directive';
import { asObject, isObject } from '../util/json';

interface FieldType {
  expected: string;
  isValid(value: unknown): boolean;
}

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const isLine = (value: unknown) => Number.isInteger(value) && (value as number) >= 1;
const TEXT: FieldType = { expected: 'a non-empty string', isValid: isText };
const FLAG: FieldType = { expected: 'true or false', isValid: (value) => typeof value === 'boolean' };
const LIST: FieldType = {
  expected: 'a non-empty array of strings',
  isValid: (value) => Array.isArray(value) && value.length > 0 && value.every(isText),
};

const FIELD_TYPES: Record<string, FieldType> = {
  ...Object.fromEntries(['id', 'type', 'doc', 'pattern', 'scopeDirectory'].map((name) => [name, TEXT])),
  ...Object.fromEntries(
    ['commands', 'branches', 'globs', 'companionGlobs', 'scopeGlobs', 'topics', 'skills', 'paths'].map((name) => [
      name,
      LIST,
    ]),
  ),
  isExact: FLAG,
  isForbidden: FLAG,
  before: {
    expected: '"commit", "push" or "pull-request"',
    isValid: (value) => value === 'commit' || value === 'push' || value === 'pull-request',
  },
  source: {
    expected: '{ "file": path, "line": number }',
    isValid(value) {
      const { file, line, endLine = line } = asObject(value);
      return isText(file) && isLine(line) && isLine(endLine) && (endLine as number) >= (line as number);
    },
  },
};

/** The required and the optional fields of each type. `media/dogear.schema.json` describes the same. */
export const DIRECTIVE_FIELDS: Record<DirectiveType, [required: string[], optional?: string[]]> = {
  command_avoided: [['commands'], ['isExact', 'branches']],
  path_avoided: [['globs']],
  command_before_commit: [['commands'], ['before', 'pattern', 'globs']],
  command_after_edit: [['globs', 'commands'], ['pattern']],
  doc_before_edit: [['globs', 'doc']],
  edited_together: [['globs', 'companionGlobs']],
  commit_message: [['pattern'], ['isForbidden']],
  text_avoided: [['globs', 'pattern']],
  skill_used: [['topics', 'skills']],
  route_followed: [['topics', 'paths']],
  tests_before_commit: [[]],
};
const COMMON_FIELDS = ['id', 'type', 'source', 'scopeDirectory', 'scopeGlobs'];

const normalizeProjectPath = (path: string) =>
  path
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/^\.?\/|\/$/g, '');

/** Returns the directive that `value` describes, or a clause that says why it is invalid. */
export function parseConfiguredDirective(value: unknown): Directive | string {
  if (!isObject(value)) return 'must be an object';
  if (typeof value.type !== 'string' || !Object.hasOwn(DIRECTIVE_FIELDS, value.type))
    return `needs a "type" that is one of ${Object.keys(DIRECTIVE_FIELDS).join(', ')}`;
  const [requiredFields, optionalFields = []] = DIRECTIVE_FIELDS[value.type as DirectiveType];
  const acceptsPatternOnly = optionalFields.includes('pattern') && 'pattern' in value;
  const missingField = ['id', ...requiredFields].find(
    (name) => !(name in value) && !(name === 'commands' && acceptsPatternOnly),
  );
  if (missingField) return `needs "${missingField}"`;
  for (const [name, fieldValue] of Object.entries(value)) {
    if (![...COMMON_FIELDS, ...requiredFields, ...optionalFields].includes(name))
      return `has "${name}", which is not a field of ${value.type}`;
    if (!FIELD_TYPES[name]!.isValid(fieldValue)) return `has a "${name}" that is not ${FIELD_TYPES[name]!.expected}`;
  }
  const directive = { ...(acceptsPatternOnly && { commands: [] }), ...value, origin: 'configured' } as Directive;
  if (directive.source) directive.source = { ...directive.source, file: normalizeProjectPath(directive.source.file) };
  if (directive.scopeDirectory) directive.scopeDirectory = normalizeProjectPath(directive.scopeDirectory);
  if ('doc' in directive) directive.doc = normalizeProjectPath(directive.doc);
  return directive;
}

/** Parses the `directives` setting. An invalid entry is omitted and reported. */
export function parseDirectiveList(value: unknown, reportProblem: (reason: string) => void): Directive[] {
  if (!Array.isArray(value)) {
    reportProblem('"directives" must be an array');
    return [];
  }
  const directives = new Map<string, Directive>();
  for (const [index, entry] of value.entries()) {
    const directive = parseConfiguredDirective(entry);
    if (typeof directive === 'string') reportProblem(`"directives[${index}]" ${directive}`);
    else if (directives.has(directive.id)) reportProblem(`"directives[${index}]" repeats the id "${directive.id}"`);
    else directives.set(directive.id, directive);
  }
  return [...directives.values()];
}
