import { formatObservationsFile, getObservationsPath, type ObservationFixture } from '../../support/memory';
import type { FileContents } from '../../support/sandbox';
import { createPicker, createRandom, getSyntheticWord } from '../measure';

const ENTRIES_PER_PROJECT = 200;
const TYPES = ['decision', 'bugfix', 'feature', 'discovery', 'problem'];

/**
 * Generates observations of about 60 words, whose frequencies follow Zipf's law, and queries from the same vocabulary.
 */
export function generateMemoryWorkload(entryCount: number, seed: number) {
  const random = createRandom(seed);
  const pickRandom = createPicker(random);
  // With three forms per stem, plus the identifiers, this approximates the vocabulary size of English text of equal
  // length.
  const stemCount = 80 * Math.sqrt(entryCount);
  const generateStem = () => getSyntheticWord(Math.floor(10 * (stemCount / 10) ** random()));
  const generateWord = () => generateStem() + pickRandom(['', '', '', 's', 'ing']);
  const generateWords = (count: number) => Array.from({ length: count }, generateWord).join(' ');
  const generateProse = (count: number) =>
    Array.from({ length: count }, () =>
      random() < 0.35 ? pickRandom(['the', 'of', 'a', 'in', 'is']) : generateWord(),
    ).join(' ');

  const observations = Array.from({ length: entryCount }, (): ObservationFixture => {
    const date = new Date(Date.UTC(2025, 0, 1 + random() * 700)).toISOString().slice(0, 10);
    const details = `**Before:** ${generateProse(15)}\n**After:** ${generateProse(20)} \`${generateStem()}_${generateStem()}\`\n**Why:** ${generateProse(18)}`;
    return [date, pickRandom(TYPES), generateProse(6), `src/${generateStem()}/${generateStem()}.ts`, details];
  });
  const files: FileContents = {};
  for (let index = 0; index < entryCount; index += ENTRIES_PER_PROJECT) {
    const project = `app-${index / ENTRIES_PER_PROJECT}`;
    files[getObservationsPath(project)] = formatObservationsFile(
      project,
      observations.slice(index, index + ENTRIES_PER_PROJECT),
    );
  }
  const queryGenerators = [
    () => generateWord(),
    () => generateWords(3),
    () => `what do we know about ${generateWords(2)}`,
    () => generateProse(12),
    () => `${generateWord()} ${generateWord().slice(0, 3)}`,
    () => `type:${pickRandom(TYPES)} ${generateWords(2)}`,
    () => `project:app-3 date:2026 ${generateWord()}`,
    () => 'type:problem status:open',
    () => `file:${generateStem()}.ts`,
    () => `${generateWords(2)} -${generateWord()}`,
    () => `"${pickRandom(observations)[2].split(' ').slice(0, 4).join(' ')} "`,
  ];
  return { observations, files, generateWord, generateQuery: () => pickRandom(queryGenerators)() };
}
