import { findClient } from '../../clients/definitions';
import { listSourceLoads } from '../../directives/evaluation/violation-cause';
import { parseCommandPattern } from '../../directives/matching/command-form';
import { hasPermittedVariants } from '../../directives/matching/permitted-variants';
import { readProjectFile } from '../../directives/sources/project-file';
import type { DocSet } from '../../docs/doc-set';
import { dependsOnFallbackFiles } from '../../docs/loading';
import type { DenyRules } from '../../model/client-definition';
import type { Directive, DirectiveSource } from '../../model/directive';
import { UserError } from '../../util/errors';
import { asObject, asStrings } from '../../util/json';
import { editJsonc, parseJsonc } from '../../util/jsonc';
import { createEmptyPlan } from '../fixes/fix-plan';
import type { Fix } from './rule';

/** `applied` if the project already has the change. Undefined if no fix fits. */
type FixState = Fix | 'applied' | undefined;

const LITERAL_COMMAND_PATTERN = /^[\w./:=@-]+( [\w./:=@-]+)*$/;
/** In gitignore syntax, braces and parentheses are literal, and a final `/*` also matches the content of subdirectories. */
const UNTRANSLATABLE_GLOB_PATTERN = /[{}()]|\/\*$|^!/;

const isPersonalFile = (file: string) => file.endsWith('.local.md');

function createRewriteFix(title: string, path: string, rewrite: (text: string) => string): Fix {
  return { title, buildPlan: () => ({ ...createEmptyPlan(), rewrites: new Map([[path, rewrite]]) }) };
}

function appendLines(text: string, lines: string[], separator = ''): string {
  const lineEnding = text.includes('\r\n') ? '\r\n' : '\n';
  const prefix = text.trim() ? `${text.endsWith('\n') ? text : text + lineEnding}${separator && lineEnding}` : '';
  return prefix + lines.map((line) => line + lineEnding).join('');
}

/** Makes `client` load the file of `source`, through an import or else an instruction in its own entry point. */
export function createLoadFix(docSet: DocSet, client: string, source: DirectiveSource): FixState {
  const loading = docSet.clients.get(client);
  const { file } = source;
  // A nested file or a scoped rule must not be loaded in every session.
  const isForEverySession = docSet.loads.some(
    ({ path, atLaunch }) => atLaunch && docSet.pages.get(path)?.realPath === file,
  );
  if (!loading || !isForEverySession || isPersonalFile(file) || /\s/.test(file)) return undefined;
  if (listSourceLoads(docSet, client, source).some(({ atLaunch }) => atLaunch)) return 'applied';
  const { entryPoints, defaultEntryPoint, maxImportDepth } = loading.rules;
  const entryPoint = entryPoints?.find((path) => docSet.pages.has(path)) ?? defaultEntryPoint;
  const page = docSet.pages.get(entryPoint ?? '');
  if (!entryPoint || entryPoint.includes('/') || page?.realPath === file) return undefined;
  if (page ? page.realPath !== page.path : dependsOnFallbackFiles(loading)) return undefined;
  const { displayName } = findClient(client)!;
  if (!maxImportDepth && page?.refersTo.includes(file)) return 'applied';
  const line = maxImportDepth ? `@${file}` : `Before any work, read [${file}](${file}) and follow it.`;
  const title = maxImportDepth
    ? `Import ${file} in ${entryPoint} for ${displayName}`
    : `Tell ${displayName} in ${entryPoint} to read ${file}`;
  return createRewriteFix(title, entryPoint, (text) => (text.includes(line) ? text : appendLines(text, [line], '\n')));
}

/** Adds the rules with which `client` itself rejects what `directive` forbids. */
export function createDenyFix(root: string, client: string, directive: Directive): FixState {
  const { denyRules, displayName } = findClient(client) ?? {};
  const rules = denyRules && formatDenyRules(root, denyRules, directive);
  if (!rules) return undefined;
  const { file, jsonKeys } = denyRules;
  const addRules = (text: string) => {
    const existingRules = jsonKeys
      ? asStrings(jsonKeys.reduce((value, key) => asObject(value)[key], parseJsonc(text, file)))
      : text.split(/\r?\n/);
    const newRules = rules.filter((rule) => !existingRules.includes(rule));
    if (newRules.length === 0) return text;
    if (!jsonKeys) return appendLines(text, newRules);
    return newRules.reduce((json, rule) => editJsonc(json, [...jsonKeys, -1], rule), text.trim() ? text : '{}\n');
  };
  try {
    const text = readProjectFile(root, file) ?? '';
    if (addRules(text) === text) return 'applied';
  } catch (error) {
    // A file that does not parse, or whose keys have another type, is left alone.
    if (error instanceof UserError || jsonKeys) return undefined;
    throw error;
  }
  return createRewriteFix(`Add a deny rule for ${displayName} to ${file}`, file, addRules);
}

/** Returns undefined if a rule would deny more than the directive forbids. */
function formatDenyRules(root: string, denyRules: DenyRules, directive: Directive): string[] | undefined {
  const { formatCommandRule, formatPathRule, matchesProgramPaths } = denyRules;
  const { scopeGlobs, scopeDirectory, source } = directive;
  // The file of the rules applies to the whole project and the whole team.
  if (scopeGlobs || scopeDirectory || (source && isPersonalFile(source.file))) return undefined;
  if (directive.type === 'command_avoided' && !directive.isExact && !directive.branches) {
    const isDeniable = (command: string) => {
      const pattern = parseCommandPattern(command);
      if (!LITERAL_COMMAND_PATTERN.test(command) || pattern.isPartial || hasPermittedVariants(pattern)) return false;
      // "Use `.venv/bin/python`, never `python`" recommends a path that the rule would match.
      return !(matchesProgramPaths && source && readProjectFile(root, source.file)?.includes(`/${pattern.program}`));
    };
    return directive.commands.every(isDeniable)
      ? directive.commands.map((command) => formatCommandRule(command.split(' ')))
      : undefined;
  }
  if (directive.type !== 'path_avoided' || !formatPathRule) return undefined;
  if (directive.globs.some((glob) => UNTRANSLATABLE_GLOB_PATTERN.test(glob))) return undefined;
  return directive.globs.map((glob) =>
    formatPathRule(glob.includes('/') ? glob.replace(/^\.?\//, '').replace(/\/$/, '/**') : `**/${glob}`),
  );
}
