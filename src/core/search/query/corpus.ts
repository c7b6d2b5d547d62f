import { toRelativePath } from '../../fs/paths';
import type { Project } from '../../model/project';
import { createProjectLabeler, type ProjectLabeler } from '../../storage/project-labels';
import type { SkippedInput } from '../../util/errors';
import type { MemoryEntry, SourceName } from '../entries/entry';
import { computeFileId } from '../entries/entry-id';
import { isSameName, resolveOwningProjects, type OwnerContext, type ProjectIdentity } from '../entries/owners';
import type { SourceListing, SourceLocation } from '../entries/source';
import type { Facet, IndexedFile, IndexSegment, StoredEntry } from '../index/segment';
import { formatPassageWithContext, getSessionFields, listSessionBoundaries } from '../index/session-rows';
import { createVocabulary, type Vocabulary } from '../index/vocabulary';

/** The current index segments and listing metadata of a set of sources. */
export interface IndexedSources extends Omit<SourceListing, 'files'> {
  segments: IndexSegment[];
}

/** The index of past conversations. Each row is a passage. */
export interface ConversationSegments {
  segments: IndexSegment[];
  skipped: SkippedInput[];
  notices: string[];
}

/** The data available to one search: all memory plus the open project's docs, or only the open project's data. */
export class SearchCorpus {
  /** The segments of memory entries and docs, without conversations. */
  readonly segments: IndexSegment[];
  /** `segments` plus the conversation segments. */
  readonly allSegments: IndexSegment[];
  readonly vocabulary: Vocabulary;
  readonly sourceLocations: SourceLocation[];
  readonly skipped: SkippedInput[];
  readonly types: string[];
  /** The entry count and the mean entry length, for BM25 scoring. */
  readonly entryCount: number;
  readonly meanLength: number;
  readonly getProjectLabel: ProjectLabeler;
  private readonly projectsByOwnerKey: Map<string, ProjectIdentity>;

  constructor(
    indexedSources: IndexedSources[],
    ownerContext: OwnerContext,
    readonly openProject: Project | undefined,
    private readonly isLimitedToOpenProject: boolean,
    readonly conversations?: ConversationSegments,
  ) {
    this.segments = indexedSources.flatMap(({ segments }) => segments);
    this.allSegments = [...this.segments, ...(conversations?.segments ?? [])];
    this.vocabulary = createVocabulary(this.allSegments);
    this.sourceLocations = indexedSources.flatMap(({ sourceLocations }) => sourceLocations);
    this.types = indexedSources.flatMap(({ types }) => types);
    this.entryCount = this.segments.reduce((sum, { rowCount }) => sum + rowCount, 0);
    this.meanLength = this.segments.reduce((sum, { data }) => sum + data.totalLength, 0) / this.entryCount || 1;
    this.projectsByOwnerKey = resolveOwningProjects(
      this.allSegments.flatMap(({ data }) => data.columns.owner.values),
      openProject,
      ownerContext,
    );
    this.getProjectLabel = createProjectLabeler(ownerContext.appPaths, new Set(this.projectsByOwnerKey.values()));
    const skippedInFiles = this.segments.flatMap(({ data }) => data.files.flatMap(({ skipped = [] }) => skipped));
    const skipped = [
      ...indexedSources.flatMap(({ skipped }) => skipped),
      ...skippedInFiles,
      ...(conversations?.skipped ?? []),
    ];
    const origins = isLimitedToOpenProject && skipped.length > 0 ? this.countFacetValues('origin') : undefined;
    this.skipped = skipped.filter(({ file }) => !origins || origins.has(file));
  }

  /** Reports memory that has the name of `scopedProject` but is withheld, because it may belong to a namesake. */
  listOwnershipNotices(): string[] {
    const name = this.scopedProject?.name;
    const isWithheld = (project: ProjectIdentity) => project.root === null && isSameName(project.name, name ?? '');
    if (!this.projectsByOwnerKey.values().some(isWithheld)) return [];
    return [
      `Memory filed under the name "${name}" alone is not searched, because it may belong to another project with that name. ` +
        `Set "projects.${name}.path" in memory-config.json to assign it.`,
    ];
  }

  hasTerm(term: string): boolean {
    return this.allSegments.some((segment) => segment.getPostings(term).rows.length > 0);
  }

  getOwningProject(ownerKey: string): ProjectIdentity {
    return this.projectsByOwnerKey.get(ownerKey)!;
  }

  /** The project that the search is limited to, if any. */
  get scopedProject(): Project | undefined {
    return this.isLimitedToOpenProject ? this.openProject : undefined;
  }

  isVisible(owningProject: ProjectIdentity): boolean {
    return (
      !this.isLimitedToOpenProject || (owningProject.root !== null && owningProject.root === this.openProject?.mainRoot)
    );
  }

  listVisibleProjects(): ProjectIdentity[] {
    return [...new Set(this.projectsByOwnerKey.values())].filter((owningProject) => this.isVisible(owningProject));
  }

  /** Counts the visible entries for each value of `facet`. A session counts once, using its first passage. */
  countFacetValues(facet: Facet): Map<string, number> {
    const counts = new Map<string, number>();
    for (const segment of this.allSegments) {
      const { values, valueIndexes } = segment.data.columns[facet];
      const countsByValueIndex = new Uint32Array(values.length);
      const rows = this.segments.includes(segment) ? undefined : listSessionBoundaries(segment).slice(0, -1);
      for (const row of this.listVisibleRows(segment, rows)) countsByValueIndex[valueIndexes[row]!]!++;
      values.forEach(
        (value, index) =>
          countsByValueIndex[index] && counts.set(value, (counts.get(value) ?? 0) + countsByValueIndex[index]),
      );
    }
    return counts;
  }

  /** Lists the visible docs, rules, skills and notes. A file's entries are decoded lazily. */
  listProjectFiles(): (IndexedFile & { readEntries: () => StoredEntry[] })[] {
    return this.segments.flatMap((segment) => {
      const rows = this.listVisibleRows(segment).filter((row) =>
        PROJECT_FILE_SOURCES.has(segment.getFacetValue('source', row)),
      );
      const rowsByFile = Map.groupBy(rows, (row) => segment.getFacetValue('origin', row));
      return segment.data.files
        .filter(({ file }) => rowsByFile.has(file))
        .map(({ file, fileVersion }) => ({
          file,
          fileVersion,
          readEntries: () => rowsByFile.get(file)!.map((row) => segment.readEntry(row)),
        }));
    });
  }

  findEntryById(id: string): MemoryEntry | undefined {
    for (const segment of this.allSegments) {
      const file = segment.data.columns.origin.values.find((origin) => id.startsWith(computeFileId(origin)));
      if (file === undefined) continue;
      const hasRequestedId = (row: number) =>
        segment.getFacetValue('origin', row) === file && segment.readEntry(row).id === id;
      const row = this.listVisibleRows(segment).find(hasRequestedId);
      if (row === undefined) continue;
      const entry = this.readEntry(segment, row);
      return entry.source === 'conversations' ? { ...entry, details: formatPassageWithContext(segment, row) } : entry;
    }
    return undefined;
  }

  readEntry(segment: IndexSegment, row: number): MemoryEntry {
    const { id, type, date, summary, status, line, number, context, files = [], details } = segment.readEntry(row);
    const owningProject = this.getOwningProject(segment.getFacetValue('owner', row));
    const source = segment.getFacetValue('source', row) as SourceName;
    const fullPath = segment.getFacetValue('origin', row);
    const isInOpenProject =
      this.openProject && owningProject.root === this.openProject.mainRoot && PROJECT_FILE_SOURCES.has(source);
    const relativePath = isInOpenProject ? toRelativePath(this.openProject.root, fullPath) : undefined;
    return {
      id,
      project: owningProject.name,
      projectRoot: owningProject.root,
      source,
      type,
      date: date ?? null,
      summary,
      status: status ?? null,
      file: relativePath ?? fullPath,
      fullPath,
      line,
      number: number ?? null,
      context: context ?? null,
      files,
      details,
      ...(source === 'conversations' && getSessionFields(segment, row)),
    };
  }

  private listVisibleRows(segment: IndexSegment, candidateRows?: number[]): number[] {
    const { values, valueIndexes } = segment.data.columns.owner;
    const isOwnerVisible = values.map((owner) => this.isVisible(this.getOwningProject(owner)));
    if (candidateRows) return candidateRows.filter((row) => isOwnerVisible[valueIndexes[row]!]);
    const rows: number[] = [];
    for (let row = 0; row < segment.rowCount; row++) if (isOwnerVisible[valueIndexes[row]!]) rows.push(row);
    return rows;
  }
}

const PROJECT_FILE_SOURCES = new Set<string>(['docs', 'rules', 'skills', 'notes'] satisfies SourceName[]);
