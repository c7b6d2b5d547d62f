import type { Token } from 'markdown-it';
import { collectFromClients } from '../clients/definitions';
import { memoizeWeak } from '../util/collections';
import { decodeEntities, type ParsedMarkdown } from './markdown';
import { isRepositoryFileUrl } from './repository-urls';

/** `path`: written in prose or backticks, so it may be only an example. `import`: `@path` outside code. */
export type ReferenceKind = 'link' | 'wiki' | 'path' | 'import';

export interface DocReference {
  kind: ReferenceKind;
  /** The target as written, including any anchor and escapes. */
  target: string;
  /** 1-based. */
  line: number;
}

const MAX_PATH_LENGTH = 300;
const REFERENCE_HINT_PATTERN = /[[/@`]|<a\s|\.(md|markdown)/i;
const NON_FILE_TARGET_PATTERN = /^([a-z][a-z\d+.-]*:|\/\/|#|$)/i;
const HREF_PATTERN = /\shref\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>{]+))/i;
const WIKI_LINK_PATTERN = /\[\[([^[\]|\n]+)(?:\|[^[\]\n]*)?\]\]/g;
const IMPORT_PATTERN = /(?<![^\s*_(])@((?:\\ |[^\s@*]){1,300})/g;
const WORD_PATTERN = /[^\s"'`()[\]<>,;|=“”‘’—，。（）：、]+/g;
const PATH_LIKE_PATTERN = /[^/]\/|\w\.[a-z]\w{0,7}$|\.mdx?$/i;
/**
 * Matches a prefix such as `{baseDir}/` or a `CLAUDE_SKILL_DIR` variable, which denotes the doc's directory or the
 * project root.
 */
const DIRECTORY_VARIABLE_PATTERN = new RegExp(
  String.raw`^(\$\{?|\{)(${collectFromClients(({ instructions }) => instructions.pathVariables).join('|')}|(PROJECT|REPO)_ROOT|baseDir|workspaceFolder)\}?/`,
);
const LINK_DEFINITION_PATTERN = /^[ \t]*\[[^\]]+\]:[ \t]*(?:<([^>]+)>|(\S+))/;

/** Extracts every reference that may target a project file. Comments and code blocks are ignored. */
export function extractReferences(markdown: ParsedMarkdown): DocReference[] {
  return collectReferences(markdown).filter(({ target }) => !NON_FILE_TARGET_PATTERN.test(target));
}

/** Extracts the links to a file in a hosted repository, which may be the project's own. */
export function extractRepositoryUrls(markdown: ParsedMarkdown): string[] {
  if (!/\/(blob|tree)\//.test(markdown.body)) return [];
  return [...new Set(collectReferences(markdown).map(({ target }) => target))].filter(isRepositoryFileUrl);
}

const collectReferences = memoizeWeak((markdown: ParsedMarkdown): DocReference[] => {
  const references: DocReference[] = [];
  let blockStartLine = 0;
  for (const { type, map, content } of markdown.blocks) {
    // Table cell tokens have no line range, so they use that of their row.
    if (map) blockStartLine = map[0];
    if (type === 'inline' && REFERENCE_HINT_PATTERN.test(content))
      collectInlineReferences(markdown.parseInline(content), blockStartLine + 1, references);
  }
  return references.filter(({ target }) => target.length <= MAX_PATH_LENGTH);
});

/**
 * Returns each target once, at the line of its first occurrence. For `[text][label]`, that is the line of the link
 * definition. Includes the links to the doc's own headings.
 */
export function extractDistinctReferences(markdown: ParsedMarkdown): DocReference[] {
  const lines = markdown.body.includes(']:') ? markdown.body.split('\n') : [];
  const definitionLines = new Map<string | undefined, number>();
  lines.forEach((text, index) => {
    const definition = LINK_DEFINITION_PATTERN.exec(text);
    if (definition) definitionLines.set(definition[1] ?? definition[2], index + 1);
  });
  const referencesByKey = new Map<string, DocReference>();
  const ownHeadingLinks = collectReferences(markdown).filter(
    ({ kind, target }) => kind === 'link' && /^#./.test(target),
  );
  for (const { kind, target, line } of [...extractReferences(markdown), ...ownHeadingLinks]) {
    const key = `${kind} ${target}`;
    const definitionLine = kind === 'link' ? definitionLines.get(target) : undefined;
    if (!referencesByKey.has(key)) referencesByKey.set(key, { kind, target, line: definitionLine ?? line });
  }
  return [...referencesByKey.values()];
}

function collectInlineReferences(tokens: Token[], line: number, references: DocReference[]): void {
  const addReference = (kind: ReferenceKind, target: string) => references.push({ kind, target, line });
  const addPaths = (text: string) => extractPaths(text).forEach((path) => addReference('path', path));
  let isInsideLink = false;
  for (const token of tokens) {
    const { type, content } = token;
    if (type === 'softbreak' || type === 'hardbreak') line++;
    if (type === 'link_open') addReference('link', String(token.attrGet('href') ?? ''));
    if (type === 'link_open' || type === 'link_close') isInsideLink = type === 'link_open';
    if (type === 'html_inline') {
      const href = content.startsWith('<!--') ? null : HREF_PATTERN.exec(content);
      if (href) addReference('link', decodeEntities(href[1] ?? href[2] ?? href[3] ?? ''));
      if (/^<\/?a[\s>]/i.test(content)) isInsideLink = href !== null;
      line += content.split('\n').length - 1;
    }
    // A link's label may mention any file; only its target is a reference.
    if (isInsideLink) continue;
    if (type === 'code_inline' && !content.includes('](')) {
      if (content.includes(' ') && /\.mdx?$/.test(content)) addReference('path', content);
      addPaths(content);
    } else if (type === 'text' && REFERENCE_HINT_PATTERN.test(content)) {
      for (const [, name = ''] of content.matchAll(WIKI_LINK_PATTERN)) addReference('wiki', name.trim());
      for (const [, path = ''] of content.matchAll(IMPORT_PATTERN))
        addReference('import', path.replace(/[.,;:!?)]+$/, ''));
      addPaths(content.replace(WIKI_LINK_PATTERN, '').replace(IMPORT_PATTERN, ''));
    }
  }
}

function extractPaths(text: string): string[] {
  return (text.match(WORD_PATTERN) ?? [])
    .filter((word) => word.length <= MAX_PATH_LENGTH && /[./]/.test(word) && !word.includes('://'))
    .map(stripPathDecorations)
    .filter((path) => PATH_LIKE_PATTERN.test(path));
}

/** Removes surrounding emphasis and punctuation, and a trailing anchor or line number. */
function stripPathDecorations(word: string): string {
  return word
    .replace(/^_(.+)_[.:!?]*$/, '$1')
    .replace(/^(\*+(?![*/.])|@)|(#.*|:\d[\d:-]*|(?<!\/\*?)\*+)?[.:!?]*$/g, '')
    .replaceAll('\\', '/')
    .replace(DIRECTORY_VARIABLE_PATTERN, '');
}
