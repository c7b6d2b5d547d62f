import { createPicker, createRandom } from '../measure';

const AREAS = 'api billing checkout database deploy design identity payments reports search shipping testing'.split(
  ' ',
);
const WORDS = (
  'account audit backup batch cache cart catalog currency customer discount event export gateway invoice ledger ' +
  'limit locale metric migration order policy price queue receipt refund release retry role schema session stock ' +
  'tax tenant token trace upload voucher warehouse webhook worker'
).split(' ');
const DOCS_PER_DIRECTORY = 20;
const UNLISTED_RATIO = 0.05;

export interface DocsTree {
  files: Record<string, string>;
  /** The docs that enter the context only through a read: all except the root CLAUDE.md. */
  paths: string[];
}

/**
 * Generates about `docCount` docs of about 3 KB each under `docs/`. CLAUDE.md links to a router that lists the
 * directories, each directory's router lists nearly all of its docs, and each doc links to a few siblings.
 */
export function generateDocsTree(docCount: number, seed: number): DocsTree {
  const random = createRandom(seed);
  const pickRandom = createPicker(random);
  const generateProse = () => `${Array.from({ length: 80 }, () => pickRandom(WORDS)).join(' ')}.`;
  const formatLink = (target: string) => `- [${pickRandom(WORDS)} ${pickRandom(WORDS)}](${target})`;
  const files: Record<string, string> = {};
  const routerPaths: string[] = [];

  for (let remainingCount = docCount - 2, directoryIndex = 0; remainingCount > 0; directoryIndex++) {
    const size = Math.min(remainingCount, Math.ceil(DOCS_PER_DIRECTORY * (0.3 + 1.4 * random())));
    const area = AREAS[directoryIndex % AREAS.length];
    const directory = directoryIndex < AREAS.length ? area : `${area}/${pickRandom(WORDS)}-${directoryIndex}`;
    const names = Array.from(
      { length: size - 1 },
      (_, index) => `${pickRandom(WORDS)}-${pickRandom(WORDS)}-${index}.md`,
    );
    const listedNames = names.filter(() => random() >= UNLISTED_RATIO);
    for (const name of names) {
      const sections = Array.from(
        { length: 5 },
        () => `## ${pickRandom(WORDS)} ${pickRandom(WORDS)}\n\n${generateProse()}`,
      );
      const relatedLinks = listedNames.length
        ? Array.from({ length: Math.floor(random() * 3) }, () => formatLink(pickRandom(listedNames)))
        : [];
      files[`docs/${directory}/${name}`] = `# ${name}\n\n${sections.join('\n\n')}\n\n${relatedLinks.join('\n')}\n`;
    }
    files[`docs/${directory}/README.md`] = `# ${directory}\n\n${listedNames.map(formatLink).join('\n')}\n`;
    routerPaths.push(`${directory}/README.md`);
    remainingCount -= size;
  }

  files['docs/README.md'] = `# Docs\n\n${routerPaths.map(formatLink).join('\n')}\n`;
  const paths = Object.keys(files);
  files['CLAUDE.md'] = `# Shop\n\n${generateProse()}\n\nStart at [the docs](docs/README.md).\n`;
  return { files, paths };
}
