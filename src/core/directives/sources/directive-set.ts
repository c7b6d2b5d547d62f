import { hash } from 'node:crypto';
import { join } from 'node:path';
import { TEAM_CONFIG_PATH, type TeamConfig } from '../../config/team-config';
import type { DocSet } from '../../docs/doc-set';
import { createCacheFile } from '../../fs/cache-file';
import { readText } from '../../fs/files';
import type { Directive, DirectiveSource, ExtractedDirectives } from '../../model/directive';
import { compareText } from '../../util/collections';
import { UserError, type SkippedInput } from '../../util/errors';
import { asObject, parseJson } from '../../util/json';
import { withFastRegexCompilation } from '../../util/v8-flags';
import { compileDirectivePattern } from '../matching/pattern-batch';
import { readProjectFile } from './project-file';
import { MANIFEST_PATH, readTriggerTreeManifest } from './trigger-tree-manifest';

/** The directives of a project, from all origins. */
export interface DirectiveSet {
  /** Sorted by source. */
  directives: Directive[];
  /** For each directive, a hash of what it checks. Verdicts are stored under it, so they survive a moved line. */
  keys: string[];
  /** The instructions that have no check. */
  uncheckedLines: DirectiveSource[];
  /** The `scripts` of the project's package.json. */
  packageScripts: Map<string, string>;
  skipped: SkippedInput[];
}

export async function readDirectiveSet(
  root: string,
  docSet: DocSet,
  { directives: configured, disabledDirectives }: TeamConfig,
  cacheDirectory: string,
): Promise<DirectiveSet> {
  const skipped: SkippedInput[] = [];
  const manifest = readTriggerTreeManifest(root, skipped);
  const extracted = await extractFromInstructionFiles(docSet, cacheDirectory);
  // Extracted globs are valid, so most projects need not load the glob library.
  const globs = [...configured, ...manifest.directives].flatMap(listGlobs);
  const invalidGlobs = new Set(globs.length > 0 ? await filterInvalidGlobs(globs) : []);
  const directives: Directive[] = [];
  // Of two origins that describe the same directive, the earlier one applies.
  for (const candidates of [configured, manifest.directives, extracted.directives]) {
    const isReplaced = (candidate: Directive) =>
      directives.some(
        ({ id, type, source }) =>
          id === candidate.id || (type === candidate.type && isSameLine(source, candidate.source)),
      );
    directives.push(
      ...candidates.filter((candidate) => !isReplaced(candidate) && isValid(candidate, invalidGlobs, skipped)),
    );
  }
  const uncheckedLines = [...extracted.uncheckedLines, ...manifest.uncheckedLines].filter(
    (line, index, lines) =>
      !directives.some(({ source }) => isSameLine(source, line)) &&
      (index < extracted.uncheckedLines.length || lines.findIndex((other) => isSameLine(other, line)) === index),
  );
  const enabledDirectives = directives
    .filter(({ id }) => !disabledDirectives.includes(id))
    .sort(
      (a, b) =>
        compareText(a.source?.file ?? '', b.source?.file ?? '') || (a.source?.line ?? 0) - (b.source?.line ?? 0),
    );
  return {
    directives: enabledDirectives,
    keys: enabledDirectives.map(computeDirectiveKey),
    uncheckedLines,
    packageScripts: enabledDirectives.length > 0 ? readPackageScripts(root) : new Map<string, string>(),
    skipped,
  };
}

const isSameLine = (a: DirectiveSource | undefined, b: DirectiveSource | undefined) =>
  a !== undefined && a.file === b?.file && a.line === b.line;

const computeDirectiveKey = (directive: Directive) => computeCheckKey(directive, directive.source?.file);

/** Hashes what `directive` checks. Without `file`, duplicates in different files have the same key. */
export function computeCheckKey(directive: Directive, file?: string): string {
  const fields = Object.entries({ ...directive, id: undefined, origin: undefined, source: file });
  const check = fields.filter(([, value]) => value !== undefined).sort(([a], [b]) => compareText(a, b));
  return hash('sha1', JSON.stringify(check), 'base64url').slice(0, 10);
}

function isValid(directive: Directive, invalidGlobs: Set<string>, skipped: SkippedInput[]): boolean {
  const problem = findProblem(directive, invalidGlobs);
  const file = { configured: TEAM_CONFIG_PATH, 'trigger-tree': MANIFEST_PATH, extracted: directive.source?.file ?? '' };
  if (problem)
    skipped.push({ file: file[directive.origin], line: null, reason: `directive "${directive.id}": ${problem}` });
  return !problem;
}

function listGlobs(directive: Directive): string[] {
  return [
    ...(('globs' in directive && directive.globs) || []),
    ...('companionGlobs' in directive ? directive.companionGlobs : []),
    ...(directive.scopeGlobs ?? []),
  ];
}

async function filterInvalidGlobs(globs: string[]): Promise<string[]> {
  const { compileDirectiveGlobs } = await import('../matching/path-matcher');
  return globs.filter((glob) => !compileDirectiveGlobs([glob]));
}

function findProblem(directive: Directive, invalidGlobs: Set<string>): string | undefined {
  const invalidGlob = listGlobs(directive).find((glob) => invalidGlobs.has(glob));
  if (invalidGlob) return `the glob "${invalidGlob}" is invalid or has too many wildcards`;
  try {
    if ('pattern' in directive && directive.pattern !== undefined) compileDirectivePattern(directive.pattern);
    return undefined;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message.replace(/\.$/, '');
  }
}

/** Extracts from each file that a client loads as instructions or as a rule. Only a changed file is parsed. */
async function extractFromInstructionFiles({ loads, pages }: DocSet, cacheDirectory: string) {
  const result = { directives: [] as Directive[], uncheckedLines: [] as DirectiveSource[] };
  const loadsByFile = Map.groupBy(
    loads.filter(({ kind, path }) => (kind === 'instructions' || kind === 'rule') && pages.get(path)?.lineCount),
    ({ path }) => pages.get(path)!.realPath,
  );
  if (loadsByFile.size === 0) return result;
  const cache = createCacheFile<Map<string, ExtractedDirectives>>(join(cacheDirectory, 'directives'));
  const cachedResults = cache.load();
  const results = new Map<string, ExtractedDirectives>();
  for (const [file, fileLoads] of loadsByFile) {
    const load = fileLoads.find(({ importedBy }) => !importedBy) ?? fileLoads[0]!;
    const page = pages.get(load.path)!;
    const key = `${load.path} ${page.size} ${page.mtime}`;
    const extracted = cachedResults?.get(key) ?? (await extractFromFile(page.file, load.path));
    results.set(key, extracted);
    // An imported file has the scope of the file that imports it.
    const scope = load.importedBy && {
      scopeDirectory: load.scope || undefined,
      scopeGlobs: load.globs.length > 0 ? load.globs : undefined,
    };
    for (const directive of extracted.directives)
      result.directives.push({ ...directive, ...scope, source: { ...directive.source!, file } });
    for (const line of extracted.uncheckedLines) result.uncheckedLines.push({ file, line });
  }
  if (results.keys().some((key) => !cachedResults?.has(key))) cache.save(results);
  return result;
}

async function extractFromFile(file: string, path: string): Promise<ExtractedDirectives> {
  const { extractDirectives } = await import('../extraction/extract-directives');
  return withFastRegexCompilation(() => extractDirectives(readText(file) ?? '', path));
}

function readPackageScripts(root: string): Map<string, string> {
  const { scripts } = asObject(parseJson(readProjectFile(root, 'package.json') ?? ''));
  return new Map(Object.entries(asObject(scripts)).map(([name, script]) => [name, String(script)]));
}
