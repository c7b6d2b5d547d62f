import { getStorageRoot, type AppPaths } from '../../config/app-paths';
import { getFileVersion, tryStat } from '../../fs/files';
import { isFixNote } from '../../ingestion/fix-notes';
import { parseTriggerTreeLine } from '../../ingestion/trigger-tree/parser';
import type { Project } from '../../model/project';
import type { ParsedEntry } from '../../search/entries/entry';
import type { SourceContext, SourceListing } from '../../search/entries/source';
import { toSummaryLine } from '../../search/entries/summary-line';
import { readErasureCutoff } from '../../storage/erasure';
import { readStoredProject } from '../../storage/project-registry';
import type { TimelineNote } from '../../storage/timeline-notes';
import { createNewNoteFilter, getNotesFile, readNotes } from '../../storage/timeline-notes';
import { listTriggerTreeFiles } from '../../storage/trigger-tree-files';
import { formatErrorMessage } from '../../util/errors';
import { asObject, parseJson } from '../../util/json';
import { formatLocalDate } from '../../util/time';
import { extractMentionedFiles } from '../formats/fields';
import { tryListDirectory } from './walk';

/** Collects the stored timeline notes of every project. */
export function collectStoredNoteFiles(
  { appPaths }: SourceContext,
  { files, sourceLocations, watchedPaths, skipped }: SourceListing,
): void {
  const projectsDirectory = getStorageRoot(appPaths);
  sourceLocations.push({ label: 'Timeline notes', path: getNotesFile(appPaths, '*') });
  watchedPaths.push(projectsDirectory);
  for (const { name: id } of tryListDirectory(projectsDirectory, skipped)) {
    const file = getNotesFile(appPaths, id);
    if (!tryStat(file)) continue;
    watchedPaths.push(file);
    try {
      const owner = { directory: readStoredProject(appPaths, id)?.mainRoot };
      if (!owner.directory) continue;
      files.push({
        file,
        source: 'notes',
        owner,
        parse: () => ({ entries: readNotes(appPaths, id).flatMap(toTimelineNoteEntry) }),
      });
    } catch (error) {
      skipped.push({ file, line: null, reason: formatErrorMessage(error) });
    }
  }
}

/** Collects the notes in the open project's trigger-tree history that no sync has stored yet. */
export function collectUnsyncedNoteFiles(appPaths: AppPaths, project: Project, listing: SourceListing): void {
  const storedNotesStats = tryStat(getNotesFile(appPaths, project.id));
  const erasureCutoff = readErasureCutoff(appPaths, project.id);
  const parse = (text: string) => {
    const isNew = createNewNoteFilter(appPaths, project);
    const entries = text.split('\n').flatMap((json, index) => {
      const parsedLine = json.includes('"note"')
        ? parseTriggerTreeLine(asObject(parseJson(json)), () => undefined)
        : undefined;
      return parsedLine && 'note' in parsedLine && isNew(parsedLine.note)
        ? toTimelineNoteEntry({ ...parsedLine.note, line: index + 1 })
        : [];
    });
    return { entries };
  };
  const dependencyKey = `${storedNotesStats && getFileVersion(storedNotesStats)} ${erasureCutoff}`;
  for (const file of listTriggerTreeFiles([project.root]).files) {
    listing.files.push({ file, source: 'notes', owner: { directory: project.mainRoot }, dependencyKey, parse });
  }
  listing.watchedPaths.push(getNotesFile(appPaths, project.id));
}

/** Notes that record Dogear's own fixes are omitted, because they contain no project knowledge. */
function toTimelineNoteEntry({ text, at: timestamp, line }: TimelineNote & { line: number }): ParsedEntry | [] {
  if (isFixNote(text)) return [];
  const summary = toSummaryLine(text);
  const details = summary === text ? '' : text;
  return { type: 'note', summary, details, line, date: formatLocalDate(timestamp), files: extractMentionedFiles(text) };
}
