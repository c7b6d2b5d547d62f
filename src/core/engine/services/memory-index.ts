import { join } from 'node:path';
import { getProjectCacheDirectory, type AppPaths } from '../../config/app-paths';
import { isProjectExcluded } from '../../config/user-settings';
import type { DocSet } from '../../docs/doc-set';
import { createOwnerExclusion } from '../../memory/sources/exclusion';
import { watchAutoMemoryDirectory } from '../../memory/sources/auto-memory';
import { GLOBAL_SOURCE_COLLECTORS } from '../../memory/sources/global-sources';
import { collectProjectGuidanceFiles } from '../../memory/sources/guidance';
import { collectUnsyncedNoteFiles } from '../../memory/sources/notes';
import { collectOpenProjectMemoryFiles } from '../../memory/sources/project-memory';
import type { Project } from '../../model/project';
import { computeProjectId, containsHomeDirectory } from '../../projects/project';
import type { SourceCollector, SourceContext, SourceListing } from '../../search/entries/source';
import { SegmentedIndex } from '../../search/index/segmented-index';
import { SearchCorpus, type ConversationSegments, type IndexedSources } from '../../search/query/corpus';
import type { SearchScope } from '../../search/query/results';
import { getOrAdd, memoizeWeak } from '../../util/collections';
import { UserError } from '../../util/errors';
import { createSerialQueue } from '../../util/serial-queue';
import type { ProjectContext, ProjectState } from './project-state';

const getGlobalIndexDirectory = ({ cacheDirectory }: AppPaths) => join(cacheDirectory, 'search');

const getCheckoutIndexDirectory = (appPaths: AppPaths, { id, root }: Pick<Project, 'id' | 'root'>) =>
  join(getProjectCacheDirectory(appPaths, id), `search-${computeProjectId(root)}`);

/** The search index: one segmented index for all memory sources, and one for the docs of each opened checkout. */
export class MemoryIndex {
  /** Called with the paths to watch each time the sources of an index are listed. */
  onSourcesListed: ((indexDirectory: string, watchedPaths: string[]) => void) | undefined;
  private readonly indexesByDirectory = new Map<string, SegmentedIndex>();
  private readonly sourcesByDirectory = new Map<
    string,
    { docSet: DocSet | undefined; indexedSources: IndexedSources }
  >();
  private readonly corpora = new Map<string, SearchCorpus>();
  private readonly enqueue = createSerialQueue();
  private isStale = false;

  constructor(private readonly engine: ProjectContext) {
    const markStale = () => {
      this.isStale = true;
      this.corpora.clear();
    };
    engine.changes.on('all', markStale).on('memory', markStale);
  }

  /**
   * Returns a corpus that is current as of the last change event. Calls are serialized, so that no file is indexed
   * twice.
   */
  getCorpus(scope: SearchScope, conversations?: ConversationSegments): Promise<SearchCorpus> {
    return this.enqueue(() => this.refreshCorpus(scope, conversations));
  }

  /** Deletes the cached entries of `files`, which are global sources or belong to a checkout of `project`. */
  eraseFiles({ id, checkouts }: Project, files: string[]): Promise<void> {
    const { appPaths } = this.engine;
    const checkoutDirectories = checkouts.map((root) => getCheckoutIndexDirectory(appPaths, { id, root }));
    return this.enqueue(() => {
      for (const directory of [getGlobalIndexDirectory(appPaths), ...checkoutDirectories])
        this.openIndex(directory).eraseFiles(files);
      this.isStale = true;
      return Promise.resolve();
    });
  }

  private openIndex(directory: string): SegmentedIndex {
    return getOrAdd(this.indexesByDirectory, directory, () => new SegmentedIndex(directory));
  }

  private async refreshCorpus(
    { directory, onlyThisProject = false }: SearchScope,
    conversations?: ConversationSegments,
  ): Promise<SearchCorpus> {
    if (this.isStale) this.sourcesByDirectory.clear();
    this.isStale = false;
    const projectState = this.openSearchableProject(directory, onlyThisProject);
    const indexedSourceGroups = [
      await this.indexSources(getGlobalIndexDirectory(this.engine.appPaths), undefined, GLOBAL_SOURCE_COLLECTORS),
    ];
    // Skip a project that contains the home directory: it would index every Markdown file of the user.
    if (projectState && !containsHomeDirectory(projectState.project, this.engine.appPaths)) {
      const projectSources = this.indexProjectFiles(projectState, indexedSourceGroups[0]!);
      indexedSourceGroups.push(
        await (onlyThisProject
          ? projectSources
          : projectSources.catch((error) => toSkippedProjectSources(projectState, error))),
      );
    }
    const corpusKey = `${projectState?.project.root} ${onlyThisProject}`;
    if (this.corpora.values().some((corpus) => corpus.conversations !== conversations)) this.corpora.clear();
    return getOrAdd(
      this.corpora,
      corpusKey,
      () => new SearchCorpus(indexedSourceGroups, this.engine, projectState?.project, onlyThisProject, conversations),
    );
  }

  /**
   * Returns `undefined` for an excluded project, so that other projects can be searched from it. With `isRequired`,
   * throws instead.
   */
  private openSearchableProject(directory: string | undefined, isRequired: boolean): ProjectState | undefined {
    const projectState = directory === undefined ? undefined : this.engine.openProject(directory);
    if (isRequired && !projectState) throw new UserError('Open a folder to search this project alone.');
    if (isRequired) projectState?.assertNotExcluded();
    return projectState && isProjectExcluded(this.engine.settings, projectState.project) ? undefined : projectState;
  }

  private async indexProjectFiles(projectState: ProjectState, memorySources: IndexedSources): Promise<IndexedSources> {
    const { project } = projectState;
    const docSet = await projectState.getDocs();
    return this.indexSources(getCheckoutIndexDirectory(this.engine.appPaths, project), docSet, [
      (_, listing) => collectProjectGuidanceFiles(project, docSet, listing),
      (sourceContext, listing) => watchAutoMemoryDirectory(project, sourceContext, listing),
      (sourceContext, listing) =>
        collectOpenProjectMemoryFiles(project, listIndexedFiles(memorySources), sourceContext, listing),
      ({ appPaths }, listing) => collectUnsyncedNoteFiles(appPaths, project, listing),
    ]);
  }

  private async indexSources(
    indexDirectory: string,
    docSet: DocSet | undefined,
    sources: SourceCollector[],
  ): Promise<IndexedSources> {
    const cached = this.sourcesByDirectory.get(indexDirectory);
    if (cached && cached.docSet === docSet) return cached.indexedSources;
    const sourceContext = createSourceContext(this.engine);
    const listing: SourceListing = { files: [], sourceLocations: [], watchedPaths: [], skipped: [], types: [] };
    if (!docSet) listing.skipped.push(...sourceContext.settings.skipped);
    for (const source of sources) source(sourceContext, listing);
    const { files, ...listingMetadata } = listing;
    const indexedSources = {
      ...listingMetadata,
      segments: await this.openIndex(indexDirectory).update(files, createOwnerExclusion(sourceContext)),
    };
    this.sourcesByDirectory.set(indexDirectory, { docSet, indexedSources });
    this.corpora.clear();
    this.onSourcesListed?.(indexDirectory, listing.watchedPaths);
    return indexedSources;
  }
}

export function createSourceContext(engine: ProjectContext): SourceContext {
  return {
    appPaths: engine.appPaths,
    settings: engine.settings,
    listLogs: () => engine.catalog.listLogs().map(({ file, origin }) => ({ file, cwd: origin.cwd })),
    listKnownProjects: () => engine.listKnownProjects(),
  };
}

export const getMemoryIndex = memoizeWeak((engine: ProjectContext) => new MemoryIndex(engine));

/**
 * Reports a `UserError` as a skipped input, so that invalid settings in one project do not abort the search of the
 * others.
 */
function toSkippedProjectSources({ project }: ProjectState, error: unknown): IndexedSources {
  if (!(error instanceof UserError)) throw error;
  const skipped = [{ file: project.root, line: null, reason: error.message }];
  return { segments: [], sourceLocations: [], watchedPaths: [], types: [], skipped };
}

const listIndexedFiles = ({ segments }: IndexedSources) =>
  segments.flatMap(({ data }) => data.files.map(({ file }) => file));
