import { tryStat } from '../fs/files';
import { addObservation, type NewObservation } from '../memory/writing/add-observation';
import type { LineEditor } from '../memory/writing/line-editor';
import { resolveObservationsFile, type ObservationsFile } from '../memory/writing/observations-file';
import { resolveObservation } from '../memory/writing/resolve-observation';
import { assertSearchableOwner, assertSearchableSize } from '../memory/writing/searchability';
import { findObservationError } from '../memory/writing/validate-observation';
import type { ParsedEntry } from '../search/entries/entry';
import { createProjectLabeler } from '../storage/project-labels';
import { ensureStoredProject } from '../storage/project-registry';
import { UserError } from '../util/errors';
import { formatLocalDate } from '../util/time';
import type { Engine } from './engine';
import { createSourceContext, getMemoryIndex } from './services/memory-index';

export type { NewObservation };

/** The location of a stored observation. */
export interface ObservationLocation {
  project: string;
  /** The display name of `project`, which distinguishes it from projects with the same name. */
  label: string;
  file: string;
  line: number;
  /** `null` for a problem in a dossier. */
  number: number | null;
  /** `true` if the file already contained the observation, so that nothing was written. */
  isDuplicate?: boolean;
}

/**
 * Returns the observations file of the project that contains `directory`, with the observation types that it allows.
 */
export function getObservationsFile(
  engine: Engine,
  directory: string,
  files?: string[],
): ObservationsFile & { label: string } {
  const projectState = engine.openProject(directory);
  projectState.assertNotExcluded();
  const observationsFile = resolveObservationsFile(createSourceContext(engine), projectState.project, directory, files);
  const owner = { name: observationsFile.project, root: observationsFile.root ?? null };
  return { ...observationsFile, label: createProjectLabeler(engine.appPaths, [])(owner) };
}

/** Adds `observation` to the observations file of the project that contains `directory`. */
export async function createObservation(
  engine: Engine,
  directory: string,
  observation: NewObservation,
): Promise<ObservationLocation> {
  const observationsFile = getObservationsFile(engine, directory, observation.files);
  const type = observation.type?.trim().toLowerCase() || 'discovery';
  if (!observationsFile.types.includes(type)) {
    throw new UserError(`Invalid observation type "${type}"; expected one of: ${observationsFile.types.join(', ')}.`);
  }
  const errorMessage = findObservationError(observation);
  if (errorMessage) throw new UserError(errorMessage);
  const datedObservation = { ...observation, type, date: getLocalDate(engine) };
  const { file, root } = observationsFile;
  assertSearchableOwner(createSourceContext(engine), observationsFile);
  assertSearchableSize(file);
  if (root !== undefined) {
    // The observations file references the project by its root path, so the fingerprint is stored to detect a moved
    // repository.
    const { project } = engine.openProject(directory);
    ensureStoredProject(engine.appPaths, project);
    engine.identities.refreshFingerprint(project);
  }
  const position = await editObservationsFile(engine, file, (editor) => {
    const addedPosition = addObservation(editor, observationsFile, datedObservation);
    assertSearchableSize(file, editor.toBuffer().length);
    return addedPosition;
  });
  return { project: observationsFile.project, label: observationsFile.label, file, ...position };
}

/** Like `createObservation`, but redacts secrets first. For text from an agent, which no user reviews. */
export async function createRedactedObservation(
  engine: Engine,
  directory: string,
  observation: NewObservation,
): Promise<ObservationLocation> {
  const { redactSecrets } = await import('../text/redact');
  const redactOptional = (text?: string) => text && redactSecrets(text);
  return createObservation(engine, directory, {
    ...observation,
    summary: redactSecrets(observation.summary),
    details: redactOptional(observation.details),
    before: redactOptional(observation.before),
    after: redactOptional(observation.after),
    why: redactOptional(observation.why),
    files: observation.files?.map(redactSecrets),
  });
}

/**
 * Marks a problem in an observations file or a dossier as resolved. `idOrNumber` is a memory entry id, or an observation number
 * in the project that contains `directory`.
 */
export async function resolveProblem(
  engine: Engine,
  directory: string | undefined,
  idOrNumber: string,
  resolution?: string,
): Promise<ObservationLocation> {
  const number = /^#?(\d+)$/.exec(idOrNumber)?.[1];
  const { project, label, file, ...problem } =
    number && directory !== undefined
      ? locateProblemByNumber(engine, directory, Number(number))
      : await locateProblemById(engine, idOrNumber, directory);
  if (problem.dossierEntry) {
    const { dossierEntry } = problem;
    const { resolveDossierProblem } = await import('../memory/writing/resolve-dossier-problem');
    const { line } = await editObservationsFile(engine, file, (editor) =>
      resolveDossierProblem(editor, dossierEntry, getLocalDate(engine), resolution),
    );
    return { project, label, file, line, number: null };
  }
  const entry = await editObservationsFile(engine, file, (editor) =>
    resolveObservation(editor, problem, getLocalDate(engine), resolution),
  );
  return { project, label, file, line: entry.line, number: entry.number ?? 0 };
}

const getLocalDate = (engine: Engine) => formatLocalDate(engine.now());

function locateProblemByNumber(engine: Engine, directory: string, number: number) {
  const { project, label, file } = getObservationsFile(engine, directory);
  if (!tryStat(file)) throw new UserError(`${project} has no observations: ${file} does not exist.`);
  return {
    project,
    label,
    file,
    name: `${project} #${number}`,
    ambiguityRemedy: 'Pass the id from search --json instead.',
    dossierEntry: undefined,
    matchesEntry: (entry: ParsedEntry) => entry.number === number,
  };
}

/** Without `directory`, the id was taken from a search result, not typed by the user. */
async function locateProblemById(engine: Engine, id: string, directory: string | undefined) {
  const corpus = await getMemoryIndex(engine).getCorpus({});
  const memoryEntry = corpus.findEntryById(id);
  if (!memoryEntry) {
    throw new UserError(
      directory === undefined
        ? 'The problem was edited or removed after it was listed.'
        : `No entry has the id "${id}". Give a number, or an id that search --json shows.`,
    );
  }
  const { project, fullPath: file, source, summary, number, date } = memoryEntry;
  if (source !== 'observations' && source !== 'dossier')
    throw new UserError(`Only an observation or a dossier's problem can be marked resolved. Edit ${file}.`);
  const matchesEntry = (entry: ParsedEntry) =>
    entry.summary === summary && (entry.number ?? null) === number && (entry.date ?? null) === date;
  return {
    project,
    label: corpus.getProjectLabel({ name: project, root: memoryEntry.projectRoot }),
    file,
    name: `"${summary}"`,
    ambiguityRemedy: `Edit ${file}.`,
    matchesEntry,
    dossierEntry: source === 'dossier' ? memoryEntry : undefined,
  };
}

async function editObservationsFile<T>(engine: Engine, file: string, applyEdit: (editor: LineEditor) => T): Promise<T> {
  const { editFileLines } = await import('../memory/writing/line-editor');
  const result = await editFileLines(file, applyEdit);
  engine.changes.emit('memory');
  engine.emit({ kind: 'memory' });
  return result;
}
