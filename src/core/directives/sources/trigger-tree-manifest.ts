import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfiguredDirective } from '../../config/directive-config';
import { tryStat } from '../../fs/files';
import type { Directive, DirectiveSource } from '../../model/directive';
import { memoize } from '../../util/collections';
import type { SkippedInput } from '../../util/errors';
import { asArray, asObject, asString, asStrings, parseJson, type JsonObject } from '../../util/json';
import { readProjectFile } from './project-file';

export const MANIFEST_PATH = '.trigger-tree/directives.json';

/** Reads trigger-tree's manifest. A probe that cannot be used is omitted and added to `skipped`. */
export function readTriggerTreeManifest(
  root: string,
  skipped: SkippedInput[],
): { directives: Directive[]; uncheckedLines: DirectiveSource[] } {
  const result = { directives: [] as Directive[], uncheckedLines: [] as DirectiveSource[] };
  if (!tryStat(join(root, MANIFEST_PATH))) return result;
  const reportProblem = (reason: string) => void skipped.push({ file: MANIFEST_PATH, line: null, reason });
  const manifest = asObject(parseJson(readProjectFile(root, MANIFEST_PATH) ?? ''));
  if (manifest.schema !== 1 || !Array.isArray(manifest.directives)) {
    reportProblem('expected a JSON object of at most 1 MiB with "schema": 1 and "directives"');
    return result;
  }
  const files = asArray(manifest.instruction_files).map(asObject);
  const isUnchanged = memoize(
    (file: string) =>
      readProjectFile(root, file) !== undefined &&
      files.some(({ path, sha256 }) => path === file && sha256 === hash('sha256', readFileSync(join(root, file)))),
  );
  for (const { id, source, text, probe } of manifest.directives.map(asObject)) {
    const { file, line, end_line: endLine } = asObject(source);
    const check = convertProbe(asObject(probe));
    const directive = parseConfiguredDirective({
      id,
      source: { file, line, endLine },
      ...(check ?? { type: 'tests_before_commit' }),
    });
    if (typeof directive === 'string') {
      reportProblem(`directive ${JSON.stringify(id)} ${directive}`);
      continue;
    }
    const listedSource = directive.source!;
    const currentSource = isUnchanged(listedSource.file)
      ? listedSource
      : findText(root, listedSource.file, asString(text));
    if (!currentSource) reportProblem(`directive "${directive.id}" is stale: ${listedSource.file} has changed`);
    else if (check) result.directives.push({ ...directive, source: currentSource, origin: 'trigger-tree' });
    else result.uncheckedLines.push(currentSource);
  }
  return result;
}

/** Returns the equivalent entry of `.dogear.json`, or undefined for a probe that checks nothing. */
function convertProbe(probe: JsonObject): JsonObject | undefined {
  const { type, topics, paths, skills, pattern } = probe;
  switch (type) {
    case 'unobservable':
      return undefined;
    case 'route_followed':
      return { type, topics, paths };
    case 'skill_used':
      return { type, topics, skills };
    case 'command_before_commit':
      return { type, pattern };
    case 'command_after_edit':
      return { type, pattern, globs: convertGlobs(probe.when_edited) };
    case 'path_avoided':
      return { type, globs: convertGlobs(probe.forbidden) };
    default:
      return { type };
  }
}

/** In trigger-tree's globs, `*` also matches `/`, and a name matches only at the root. */
const convertGlobs = (globs: unknown): string[] =>
  asStrings([globs].flat()).map((glob) => `/${glob}`.replace(/\/\*+(?=[^*]|$)/g, '/**/*').replaceAll('/**/*/', '/**/'));

function findText(root: string, file: string, text: string | undefined): DirectiveSource | undefined {
  const lines = text?.trim() ? readProjectFile(root, file)?.split('\n') : undefined;
  const index = lines?.findIndex((line) => line.includes(text!.trim())) ?? -1;
  return index < 0 ? undefined : { file, line: index + 1 };
}
