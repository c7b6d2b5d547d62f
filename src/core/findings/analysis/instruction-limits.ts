import { getClientDisplayName } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import { readLoadedText } from '../../docs/loaded-text';
import type { ClientFileLoad } from '../../docs/loading';
import { listAncestorDirectories } from '../../fs/paths';
import type { InstructionSizeLimit } from '../../model/instruction-rules';
import { formatCount } from '../../text/format';
import { memoizeWeak } from '../../util/collections';

/**
 * Upper bound on the size of one added link. `LIST_OVERHEAD_LINE_COUNT` covers the heading and blank lines of a new
 * list.
 */
const MAX_LINK_BYTES = 200;
const LIST_OVERHEAD_LINE_COUNT = 3;

export interface LimitViolation {
  client: string;
  path: string;
  /** The line at which the limit is exceeded. */
  line: number;
  message: string;
  /** Whether the client drops the text after `line`. */
  isTruncated: boolean;
  /** The file to shorten. Differs from `path` if that fits by itself and a file above it uses most of a shared limit. */
  causePath: string;
}

/** A file's usage of one of a client's limits. Sizes are in the limit's unit. */
interface LimitUsage {
  load: ClientFileLoad;
  limit: Pick<InstructionSizeLimit, 'max' | 'truncates' | 'formatViolation'> & {
    unit: 'lines' | 'bytes' | 'characters';
  };
  /** The file to report. It is the target of a symbolic link, unless the limit depends on the link's location. */
  doc: Doc;
  /** The size of the files that are loaded before `doc` and share the limit. */
  precedingSize: number;
}

const listLimitUsages = memoizeWeak(({ clients, pages }: DocSet): LimitUsage[] =>
  [...clients].flatMap(([client, { rules, loads, isInUse }]) => {
    const usages = new Map<string, LimitUsage>();
    const addUsage = (load: ClientFileLoad, limit: LimitUsage['limit'], precedingSize = 0) => {
      const page = pages.get(load.path)!;
      const doc = precedingSize > 0 ? page : (pages.get(page.realPath) ?? page);
      usages.set(`${limit.unit} ${doc.path}`, { load, limit, doc, precedingSize });
    };
    for (const load of isInUse ? loads : []) {
      const { kind, importedBy, truncation } = load;
      const { sizeLimit } = rules;
      if (truncation?.unit === 'characters') addUsage(load, createOnDemandLimit(client, truncation.max));
      // An instruction file inside a skill is one of its resources, and no session starts there.
      if (sizeLimit && kind === 'instructions' && !importedBy && !pages.has(`${load.scope}/SKILL.md`))
        addUsage(load, sizeLimit, truncation?.unit === sizeLimit.unit ? sizeLimit.max - truncation.max : 0);
    }
    return [...usages.values()];
  }),
);

const createOnDemandLimit = (client: string, max: number): LimitUsage['limit'] => ({
  unit: 'characters',
  max,
  truncates: true,
  formatViolation: ({ path, size }) =>
    `${path} has ${formatCount(size)} characters; with its default context window, ${getClientDisplayName(client)} loads only the first ${formatCount(max)} on demand.`,
});

const getLoadedText = memoizeWeak(({ doc, load }: LimitUsage) => readLoadedText(doc.file, load));

function isOverLimit(usage: LimitUsage, addedLinkCount = 0): boolean {
  const { limit, doc, precedingSize } = usage;
  const addedSize =
    limit.unit === 'lines'
      ? addedLinkCount && addedLinkCount + LIST_OVERHEAD_LINE_COUNT
      : addedLinkCount * MAX_LINK_BYTES;
  const remainingSize = limit.max - precedingSize - addedSize;
  // The size on disk is an upper bound, so most files need not be read.
  if ((limit.unit === 'lines' ? doc.lineCount : doc.size) <= remainingSize) return false;
  return getLoadedText(usage).untruncated[limit.unit] > remainingSize;
}

/** Returns the instruction files that a client truncates or that exceed its recommended size, once for each client. */
export function findLimitViolations(docSet: DocSet): LimitViolation[] {
  const usages = listLimitUsages(docSet).filter(
    (usage) => usage.precedingSize <= usage.limit.max && isOverLimit(usage),
  );
  return [...Map.groupBy(usages, ({ load, doc }) => `${load.client} ${doc.path}`).values()].map((fileUsages) => {
    const usage = fileUsages.find(({ limit }) => limit.truncates) ?? fileUsages[0]!;
    const { load, limit, doc, precedingSize } = usage;
    const { untruncated, truncationLine } = getLoadedText(usage);
    const skipRemovedLines = (line: number) =>
      load.removedLines.reduce((result, [first, last]) => (first <= result ? result + last - first + 1 : result), line);
    return {
      client: load.client,
      path: doc.path,
      line: limit.unit === 'lines' ? skipRemovedLines(limit.max + 1) : (truncationLine ?? 1),
      message: limit.formatViolation({ path: doc.path, size: precedingSize + untruncated[limit.unit], precedingSize }),
      isTruncated: limit.truncates,
      causePath: findDominantPrecedingPath(docSet, usage) ?? doc.path,
    };
  });
}

/** Returns the instruction files that `client` loads before the file at `path`. */
export const listPrecedingDocs = ({ loads, pages }: DocSet, client: string, path: string): Doc[] =>
  loads
    .filter((load) => load.client === client && load.kind === 'instructions' && !load.importedBy)
    .filter((load) => listAncestorDirectories(path).includes(load.scope) && load.path !== path)
    .map((load) => pages.get(load.path)!);

function findDominantPrecedingPath(docSet: DocSet, { load, limit, doc, precedingSize }: LimitUsage) {
  if (precedingSize === 0 || doc.size > limit.max) return undefined;
  return listPrecedingDocs(docSet, load.client, doc.path).find(({ size }) => 2 * size > limit.max)?.realPath;
}

/**
 * Whether `addedLinkCount` links can be added to `doc` within its limits. A file that already exceeds a limit that is
 * only a recommendation still accepts links.
 */
export function canAddLinks(docSet: DocSet, doc: Doc, addedLinkCount: number): boolean {
  const isAcceptable = (usage: LimitUsage) =>
    !isOverLimit(usage, addedLinkCount) || (!usage.limit.truncates && isOverLimit(usage));
  return (
    doc.loading === 'read' ||
    listLimitUsages(docSet).every((usage) => usage.doc.realPath !== doc.realPath || isAcceptable(usage))
  );
}
