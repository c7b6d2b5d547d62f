import { getBaseName } from '../../fs/paths';

/** A subject on which most codebases have one doc, and which recurs in agents' work. */
export interface GuideTopic {
  /** Matches the whole name of a file or directory, as words without `FILLER_WORD_PATTERN`. */
  namePattern: RegExp;
  /** A sentence that tells when to read the doc. */
  occasion: string;
}

export const SETUP_TOPIC: GuideTopic = {
  namePattern: /^(contribut(e|ing)|develop(ment|ing|er)( setup)?|hacking)$/,
  occasion: 'Read for how to build and test a change.',
};
export const RELEASE_TOPIC: GuideTopic = {
  namePattern: /^(releasing|release process)$/,
  occasion: 'Read before making a release.',
};
const TOPICS: GuideTopic[] = [
  SETUP_TOPIC,
  { namePattern: /^(architecture|internals)$/, occasion: 'Read before a change that spans components.' },
  { namePattern: /^(adrs?|decisions)$/, occasion: 'Read before changing the design.' },
  { namePattern: /^(testing|writing tests)$/, occasion: 'Read before writing or changing tests.' },
  {
    namePattern: /^((code|coding) )?conventions$|^(code|coding)( (style|standards))?$/,
    occasion: 'Read before writing code.',
  },
  { namePattern: /^error handling$/, occasion: 'Read before changing how errors are raised or handled.' },
  { namePattern: /^debugging$/, occasion: 'Read when diagnosing a failure.' },
  RELEASE_TOPIC,
];
const FILLER_WORD_PATTERN = /\b(\d+|guide(lines)?|overview|system|project)\b/g;

export const toWords = (path: string): string => path.toLowerCase().replace(/[^a-z\d]+/g, ' ');

/** Returns the topic that is the entire name of the doc at `path`, or of its directory if the doc is an index. */
export function findGuideTopic(path: string): GuideTopic | undefined {
  const words = toWords(getBaseName(path.replace(/\/((readme|_?index)\.\w+)?$/i, '')).replace(/\.\w+$/, ''));
  const name = words.replace(FILLER_WORD_PATTERN, '').replace(/ +/g, ' ').trim();
  return TOPICS.find(({ namePattern }) => namePattern.test(name));
}
