import { readText } from '../fs/files';
import { getBaseName } from '../fs/paths';
import type { ClientMetadata } from '../model/instruction-rules';
import type { LineRange } from '../model/line-ranges';
import type { BrokenLink } from './broken-links';
import type { DocTrait } from './doc-traits';
import { buildOutline } from './heading-text';
import type { ResolvedLinks } from './links';
import type { ClientFileLoad } from './loading';
import type { Heading, Outline } from './outline';
import type { MarkdownPage } from './page-store';
import type { ParsedDoc } from './parse-doc';
import type { DocReference } from './references';

/**
 * `launch`: in context from the start of a session. `conditional`: loaded when it applies. `read`: loaded only if the
 * agent opens it.
 */
export type LoadingMode = 'launch' | 'conditional' | 'read';

/** A Markdown file with its incoming and outgoing edges in the link graph. */
export class Doc {
  /** Project-relative and normalised. */
  readonly path: string;
  /** The absolute path, in the Unicode form that the file system uses. */
  readonly file: string;
  /** Differs from `path` when the doc is a symbolic link to another file of the project. */
  readonly realPath: string;
  readonly size: number;
  readonly mtime: number;
  /**
   * 0, with no headings, for a doc that exceeds `MAX_DOC_BYTES` or cannot be read. `DocSet.skipped` lists those docs.
   */
  readonly lineCount: number;
  /** The front matter of a rule, skill or subagent. */
  readonly clientMetadata: ClientMetadata | undefined;
  readonly isMarkedCritical: boolean;
  /** The paths in `DocSet.pages` that this doc references. */
  readonly refersTo: string[];
  /** The referenced files and directories that are not in `DocSet.pages`, such as source code. */
  readonly referencedPaths: string[];
  readonly unresolvedPaths: ResolvedLinks['unresolvedPaths'];
  readonly brokenLinks: BrokenLink[];
  /** The paths of the docs that reference this doc, sorted. */
  readonly linkedFrom: string[] = [];
  loading: LoadingMode = 'read';
  /** How the clients that the project uses load this doc. */
  loads: ClientFileLoad[] = [];
  /** Whether a chain of references leads to this doc from a file that a client loads automatically. */
  reachable = false;

  private readonly parsed: ParsedDoc;
  private readonly unsavedText: string | undefined;
  private cachedOutline: Outline | undefined;

  /**
   * `unlistedPaths` holds the link targets that are not reported as broken, because git ignores them or does not list
   * them.
   */
  constructor(page: MarkdownPage, links: ResolvedLinks, isPage: (path: string) => boolean, unlistedPaths: Set<string>) {
    ({ path: this.path, file: this.file, realPath: this.realPath, size: this.size, mtime: this.mtime } = page);
    ({ parsed: this.parsed, unsavedText: this.unsavedText } = page);
    ({
      lineCount: this.lineCount,
      clientMetadata: this.clientMetadata,
      isMarkedCritical: this.isMarkedCritical,
    } = page.parsed);
    const files = [...links.files];
    this.refersTo = files.filter(isPage);
    this.referencedPaths = [...files.filter((path) => !isPage(path)), ...links.directories];
    this.unresolvedPaths = links.unresolvedPaths;
    this.brokenLinks = links.brokenLinks.filter(({ missingPath }) => !unlistedPaths.has(missingPath));
  }

  /** The doc's title, or else its file name. Like `headings`, it reads the file on first access. */
  get title(): string {
    return this.outline.title ?? getBaseName(this.path);
  }

  get headings(): Heading[] {
    return this.outline.headings;
  }

  /** Like `headings`, but without their text, so it reads no file. */
  get headingPositions(): ParsedDoc['headings'] {
    return this.parsed.headings;
  }

  get traits(): DocTrait[] {
    return this.parsed.traits ?? [];
  }

  get hasFrontMatter(): boolean {
    return this.parsed.frontMatterLines !== undefined;
  }

  get hasPreamble(): boolean {
    return this.parsed.hasPreamble;
  }

  /** The links that have a fragment, including those to a heading of this doc. */
  get anchorLinks(): DocReference[] {
    return this.parsed.references.filter(({ kind, target }) => kind === 'link' && target.includes('#'));
  }

  /** The lines of the front matter and of block comments. */
  get nonContentLines(): LineRange[] {
    const { frontMatterLines, commentLines = [] } = this.parsed;
    return frontMatterLines ? [frontMatterLines, ...commentLines] : commentLines;
  }

  /** A key for weak caches, which stays the same object until the doc's text changes. */
  get contentKey(): object {
    return this.parsed;
  }

  readText(): string {
    return this.unsavedText ?? ((this.lineCount > 0 && readText(this.file)) || '');
  }

  private get outline(): Outline {
    return (this.cachedOutline ??= buildOutline(this.parsed, this.readText()));
  }
}
