import { stemWord } from '../text/stem';
import { parseWordList } from '../text/word-list';

/** Words that occur in the paths and commits of any project, and so do not characterize one. */
const GENERIC_WORDS = `
  action add adjust adr agents allow app apply assets avoid base better bin branch bug build bump change changelog check
  chore claude clean cleanup close cmd code codex com commit common complete component config core crates create data
  default delete deps design dev dist doc docs document drop e2e end ensure error every example fail feat feature file final
  first fix fixture follow generate get guide handle helper impl implement improve index info init initial instead
  integration internal issue java json keep kept let lib license list lock main make master merge minor misc missing mode module move name
  new next node note now old one open org out package page pass per phase pkg plan project pull read readme record
  refactor reference release remove rename replace request result revert review roadmap root run script service set setup
  shared show skill source spec src start state status step stop support task test tests time todo tweak type typo unit
  update upgrade use util version via wip without work write yaml`;
const GENERIC_STEMS = new Set(parseWordList(GENERIC_WORDS).map(stemWord));

export const isGenericStem = (stem: string): boolean => GENERIC_STEMS.has(stem);
