import { getBaseName, getParentDirectory, isMarkdownPath } from '../fs/paths';
import type { ClientMetadata, InstructionRules } from '../model/instruction-rules';
import type { LineRange } from '../model/line-ranges';
import type { ClientFileRole } from './client-roles';
import type { ImportCandidate } from './imports';
import type { ClientFileLoad, IgnoredClientFile } from './loading';
import type { MarkdownPage } from './page-store';

const EMPTY_TEXT = { characters: 0, bytes: 0 };
const EMPTY_METADATA: ClientMetadata = {
  syntax: 'absent',
  name: undefined,
  textSizes: { description: EMPTY_TEXT, whenToUse: EMPTY_TEXT, firstLine: EMPTY_TEXT },
  globs: { paths: [], globs: [], applyTo: [] },
  alwaysApply: false,
  isUserOnly: false,
};

/** The files of a project, or those of the user. */
export interface PageSource {
  pages: ReadonlyMap<string, MarkdownPage>;
  /** Adds the files at `paths` to `pages`, if they exist. */
  readPages(paths: string[]): Promise<void>;
  /** Returns the key in `pages` of the file that `page` imports as `writtenPath`; undefined if it must not be read. */
  resolveImport(writtenPath: string, page: MarkdownPage): string | undefined;
  getAbsolutePath(path: string): string;
}

export type LoadCandidate = ClientFileRole & Pick<ClientFileLoad, 'path' | 'isFallback'>;

/** Applies one client's `rules` to the files that it finds, and follows their imports breadth-first. */
export async function resolveClientLoads(
  rules: InstructionRules,
  candidates: LoadCandidate[],
  source: PageSource,
): Promise<{ loads: ClientFileLoad[]; ignoredFiles: IgnoredClientFile[] }> {
  const isExcluded = await createExclusionFilter(rules, source);
  const ignoredFiles: IgnoredClientFile[] = [];
  let frontier = candidates.flatMap((candidate) => {
    const { kind, path } = candidate;
    const page = source.pages.get(path)!;
    const metadata = page.parsed.clientMetadata ?? EMPTY_METADATA;
    const reason =
      isInstructionText(candidate) && isExcluded(path)
        ? "the client's settings exclude it"
        : rules.getSkipReason?.({ kind, path, size: page.size, metadata });
    if (reason) ignoredFiles.push({ ...candidate, reason });
    return reason ? [] : createDirectLoad(rules, candidate, metadata);
  });

  const loads: ClientFileLoad[] = [];
  const visitedKeys = new Set<string>();
  for (let depth = 0; frontier.length > 0; depth++) {
    const imports: ClientFileLoad[] = [];
    for (const load of frontier) {
      const page = source.pages.get(load.path)!;
      const key = JSON.stringify([page.realPath, load.scope, load.atLaunch, load.globs]);
      if (load.importedBy && visitedKeys.has(key)) continue;
      visitedKeys.add(key);
      loads.push({ ...load, removedLines: listRemovedLines(rules, load, page) });
      if (!followsImports(rules, load) || depth >= rules.maxImportDepth!) continue;
      for (const candidate of page.parsed.importCandidates ?? []) {
        const writtenPath = rules.parseImport ? rules.parseImport(candidate) : parseDefaultImport(candidate);
        const path = writtenPath && source.resolveImport(writtenPath, page);
        if (path && !isExcluded(path)) imports.push({ ...load, path, importedBy: load.path });
      }
    }
    await source.readPages(imports.map(({ path }) => path));
    frontier = imports.filter(({ path }) => source.pages.has(path));
  }
  return { loads, ignoredFiles };
}

const isInstructionText = ({ kind }: ClientFileRole) => kind === 'instructions' || kind === 'rule';

export function followsImports(rules: InstructionRules, load: ClientFileLoad): boolean {
  if (!rules.maxImportDepth || !isInstructionText(load) || !isMarkdownPath(load.path)) return false;
  return rules.followsImports?.(load) ?? true;
}

const parseDefaultImport = ({ text }: ImportCandidate) => text.replace(/#.*|[.,;:!?)*_]+$/, '').replaceAll('\\ ', ' ');

function createDirectLoad(rules: InstructionRules, candidate: LoadCandidate, metadata: ClientMetadata): ClientFileLoad {
  const { kind, scope, path } = candidate;
  const isUnconditional = kind === 'instructions' || (kind === 'rule' && !!rules.isUnconditionalRule?.(metadata));
  const atLaunch = isUnconditional && scope === '';
  const globs = kind === 'rule' && !isUnconditional ? (rules.getRuleGlobs?.(metadata) ?? []) : [];
  const load: ClientFileLoad = { ...candidate, atLaunch, globs, removedLines: [] };
  if (rules.maxOnDemandLength && !atLaunch && isInstructionText(candidate))
    load.truncation = { unit: 'characters', max: rules.maxOnDemandLength };
  if (kind !== 'skill' && kind !== 'subagent') return load;

  const { getDescription = getDefaultDescription, maxDescriptionLength = Infinity } =
    (kind === 'skill' && rules.skillListing) || {};
  const parts = getDescription(metadata);
  const sumSizes = (unit: 'characters' | 'bytes') => parts?.reduce((sum, part) => sum + part[unit], 0) ?? 0;
  const isTruncated = sumSizes('characters') > maxDescriptionLength;
  const loadedFraction = isTruncated ? maxDescriptionLength / sumSizes('characters') : 1;
  const pathName = kind === 'skill' ? getBaseName(getParentDirectory(path)) : getBaseName(path).replace(/\.md$/, '');
  load.names = [metadata.name ?? pathName, pathName];
  if (parts) load.description = { bytes: Math.round(sumSizes('bytes') * loadedFraction), isTruncated };
  return load;
}

const getDefaultDescription = ({ isUserOnly, textSizes }: ClientMetadata) =>
  isUserOnly ? undefined : [textSizes.description];

function listRemovedLines(rules: InstructionRules, load: ClientFileLoad, { parsed }: MarkdownPage): LineRange[] {
  const stripsComments = rules.stripsComments && isInstructionText(load);
  const stripsFrontMatter = stripsComments || (load.kind !== 'instructions' && !load.importedBy);
  return [
    ...(stripsFrontMatter && parsed.frontMatterLines ? [parsed.frontMatterLines] : []),
    ...((stripsComments && parsed.commentLines) || []),
  ];
}

async function createExclusionFilter({ excludedGlobs }: InstructionRules, source: PageSource) {
  if (!excludedGlobs?.length) return () => false;
  const { compileGlobs } = await import('./rule-globs');
  const matchers = excludedGlobs.flatMap((glob) => compileGlobs([glob]) ?? []);
  return (path: string) => matchers.some((matches) => matches(source.getAbsolutePath(path)));
}
