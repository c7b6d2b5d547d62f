import type { AppPaths } from '../../config/app-paths';
import type { UserSettings } from '../../config/user-settings';
import type { KnownProject } from '../../ingestion/known-projects';
import type { SkippedInput } from '../../util/errors';
import type { EntryOwner, ParsedEntry, SourceName } from './entry';

export interface SourceParseResult {
  entries: ParsedEntry[];
  /** Lines that could not be parsed. */
  skipped?: Omit<SkippedInput, 'file'>[];
}

/** A file that may contain entries. It may not exist. */
export interface SourceFile {
  file: string;
  source: SourceName;
  owner: EntryOwner;
  /** Encodes any input of `parse` other than the file's text. The file is indexed again when this value changes. */
  dependencyKey?: string;
  /** Set if a change of the file always yields a new object, so that the file of this one needs no further `stat`. */
  isSnapshot?: true;
  /** Called only if the file is new or changed. `text` has LF line endings. */
  parse(text: string, modifiedAt: number): SourceParseResult | Promise<SourceParseResult>;
}

/** A path that a source reads. The search view lists these paths when it has no entries to display. */
export interface SourceLocation {
  label: string;
  path: string;
}

export interface SourceListing {
  files: SourceFile[];
  sourceLocations: SourceLocation[];
  /** The files and directories whose modification can change the listing. They may not exist. */
  watchedPaths: string[];
  skipped: SkippedInput[];
  /** The observation types that the user's configuration allows. */
  types: string[];
}

export interface SourceContext {
  appPaths: AppPaths;
  settings: UserSettings;
  /** Lists every client's logs, each with its initial working directory. Slow: call it only as a last resort. */
  listLogs(): { file: string; cwd: string }[];
  /** As slow as `listLogs`. */
  listKnownProjects(): KnownProject[];
}

/**
 * Adds the files of one memory source to `listing`. It runs before the first search of every process, so it must do
 * little parsing.
 */
export type SourceCollector = (sourceContext: SourceContext, listing: SourceListing) => void;
