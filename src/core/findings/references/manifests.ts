import type { DocSet } from '../../docs/doc-set';
import { MAX_DOC_BYTES } from '../../docs/page-store';
import { readText, tryStat } from '../../fs/files';
import { isContainedPath } from '../../fs/path-containment';
import { getBaseName } from '../../fs/paths';
import { memoize, memoizeWeak } from '../../util/collections';
import { asObject, parseJson } from '../../util/json';
import { createWildcardMatcher } from '../../util/wildcard';

export type ManifestKind = 'package' | 'make' | 'just' | 'task';

/** Whether a manifest defines `name`, or may define it in a way that cannot be read without running it. */
type DefinitionTest = (name: string) => boolean;

const MANIFEST_PATTERNS: Record<ManifestKind, RegExp> = {
  package: /(^|\/)(package\.(json5?|yaml)|deno\.jsonc?)$/,
  make: /(^|\/)((GNUm|[Mm])akefile[^/]*|[^/]+\.(mk|make?))$/,
  just: /(^|\/)(\.?justfile|[^/]+\.just)$/i,
  task: /(^|\/)([^/]*taskfile[^/]*|\.?task(file)?s?\/.*)\.ya?ml$/i,
};

export const SKILL_LOCK_FILE_PATTERN = /(^|\/)\.?skills?-lock\.json$/;

export const isManifestPath = (path: string): boolean =>
  [...Object.values(MANIFEST_PATTERNS), SKILL_LOCK_FILE_PATTERN].some((pattern) => pattern.test(path));

const acceptAnyName = () => true;
const listMatches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), (match) => match[1]!);

/** `hasManifest` tells whether an included file with that base name is examined too. */
const PARSERS: Record<ManifestKind, (text: string, hasManifest: (path: string) => boolean) => DefinitionTest> = {
  package(text) {
    const manifest = parseJson(text);
    if (manifest === undefined) return acceptAnyName;
    const { scripts, tasks } = asObject(manifest);
    return (name) => Object.hasOwn({ ...asObject(scripts), ...asObject(tasks) }, name);
  },
  make(source, hasManifest) {
    const text = source.replace(/\\\r?\n/g, ' ');
    const includes = listMatches(text, /^ *[-s]?include +(.+)/gm).flatMap((paths) => paths.trim().split(/\s+/));
    if (
      includes.some((path) => !hasManifest(path) && !/env|\.d\)?$/i.test(path)) ||
      /\$\(eval |^\.DEFAULT *:/m.test(text)
    )
      return acceptAnyName;
    const targets = listMatches(text, /^(?!\t)([^:=#\n]+):(?!:?=)/gm).flatMap((names) => names.trim().split(/\s+/));
    const matchers = targets.map((target) => createWildcardMatcher(target.replaceAll('%', '*')));
    // A computed target, such as `$(TOOLS):`, may have any name that contains a word of a variable's value.
    const values = targets.some((target) => target.includes('$')) ? listMatches(text, /^[^\t#=\n]+=(.*)/gm) : [];
    const words = new Set(values.flatMap((value) => value.split(/[^\w]+/)));
    return (name) => matchers.some((matches) => matches(name)) || name.split(/\W/).some((word) => words.has(word));
  },
  just(text, hasManifest) {
    if (listMatches(text, /^import\?? +['"](.+)['"]/gm).some((path) => !hasManifest(path))) return acceptAnyName;
    const names = listMatches(text, /^(?:alias +|mod\?? +|@)?([\w-]+)(?![\w-])/gm);
    return (name) => names.includes(name.split('::', 1)[0]!);
  },
  task(text, hasManifest) {
    const includes = /^includes:.*(\n([ #].*)?\r?)*/m.exec(text)?.[0] ?? '';
    if (/:\/\/|\{\{/.test(includes) || listMatches(includes, /([\w.-]+\.ya?ml)/g).some((path) => !hasManifest(path)))
      return acceptAnyName;
    const keys = listMatches(text, /^ +['"]?([\w:.*-]+)['"]?:(?!\S)/gm);
    const aliases = listMatches(text, /aliases:(.*(?:\r?\n +- .*)*)/g).flatMap((list) => list.split(/[^\w:-]+/));
    const matchers = [...keys, ...aliases].map(createWildcardMatcher);
    // An included Taskfile defines its tasks without their namespace.
    const listLocalNames = (name: string) => name.split(':').map((_, index, parts) => parts.slice(index).join(':'));
    return (name) => listLocalNames(name).some((localName) => matchers.some((matches) => matches(localName)));
  },
};

/** The manifests of a project. Each is read on first use. */
export class ManifestIndex {
  static readonly getOrCreate = memoizeWeak((docSet: DocSet) => new ManifestIndex(docSet));

  /** Returns the manifests of `kind`, the shortest path first. */
  readonly listPaths = memoize((kind: ManifestKind) =>
    this.docSet.files.filter((path) => MANIFEST_PATTERNS[kind].test(path)).sort((a, b) => a.length - b.length),
  );

  /** Returns `undefined` for a file that is too large, or is a link out of the project. */
  readonly readManifest = memoize((path: string) => {
    const file = `${this.docSet.root}/${path}`;
    const stats = isContainedPath(this.docSet.root, path) ? tryStat(file) : undefined;
    return stats?.isFile() && stats.size <= MAX_DOC_BYTES ? readText(file) : undefined;
  });

  private readonly getParser = memoize((kind: ManifestKind) => {
    const baseNames = new Set(this.listPaths(kind).map(getBaseName));
    return memoize((path: string) => {
      const text = this.readManifest(path);
      return text === undefined ? acceptAnyName : PARSERS[kind](text, (file) => baseNames.has(getBaseName(file)));
    });
  });

  private constructor(private readonly docSet: DocSet) {}

  mayDefine(kind: ManifestKind, path: string, name: string): boolean {
    return this.getParser(kind)(path)(name);
  }
}
