import type { CommandMention } from './command-mentions';
import { listCodeSpans, type Mention, type TextBlock } from './text-blocks';

export interface PathMention extends Mention {
  /** `command`: the script that a command runs. `prose`: written without backticks. */
  syntax: 'code' | 'command' | 'prose';
  /** See `CommandMention.directory`. */
  directory?: string | undefined;
}

const SOURCE_EXTENSIONS =
  '[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|cs|c|cc|cpp|hpp|php|exs?|dart|lua|vue|svelte|astro|sh|ps1|zig';
const OTHER_EXTENSIONS =
  'mdx?|mdc|rst|txt|jsonc?|ya?ml|toml|xml|ini|conf|cfg|html|s?css|sql|proto|graphql|prisma|tf|gradle|h|example';
const SOURCE_FILE_PATTERN = new RegExp(String.raw`[^/.]\.(?:${SOURCE_EXTENSIONS})$`);
const KNOWN_FILE_PATTERN = new RegExp(String.raw`[^/]\.(?:${SOURCE_EXTENSIONS}|${OTHER_EXTENSIONS})$`);
/** Matches a relative path and an optional line number, anchor or symbol. */
const CODE_PATH_PATTERN = /^((?:\.{1,2}\/)*\.?[\p{L}\w][\p{L}\w./+-]*)(?<![-_])(?:(?::|#(?!#))[\w:#.,()-]*)?$/u;
/** Matches code spans, links and URLs, which are skipped, or else a path with a directory. */
const PROSE_PATH_PATTERN =
  /`[^`]*`|\[[^\]]*\][([][^)\]]*|\]:.*|(?<=^|[\s(]|\*\*)((?:\.\/)?\.?\w[\w.-]*\/[\w./-]*\w)(?=[.,:;)*]*(?:\s|$))/g;
const INTERPRETER_PATTERN =
  /^(?:(?:npx|uv run|poetry run) )?(?:node|tsx|ts-node|bun|python3?|(?:ba|z)?sh|ruby|pytest|uv run) /;
const PLACEHOLDER_PATTERN =
  /\.\.\.|(?:^|[/_.-])(?:foo|bar|baz|qux|xxx+|xyz|abc|my(?:plugin|feature|app|module|component|service|tool|command|provider|model|file|page|script)?|mi|meu|minha|mon|meine?|your|some|something|new|name|example|sample|placeholder|path[/_-]to|yyyy\w*|nnn+|[xyn])(?:$|[/_.-])/i;
const CASED_PLACEHOLDER_PATTERN =
  /(?:^|\/)(?:[Mm]y|[Yy]our|New|Some|Example|Foo)[A-Z]|(?:Component|Feature|Module|Service|Page|File|[a-z]-)[Nn]ame|XX|Xxx|vN\b|(?:^|\/)(?:test_)?(?:file|filename|feature|module|component|specific|[a-c])\d?(?:[._](?:test|spec))?\.\w+$/;

export const SKILL_RESOURCE_PATTERN = /^(references?|scripts|assets)\//;

/** Removes a leading `./` or `../` and a trailing slash. */
export const toPathSuffix = (text: string): string => text.replace(/^(\.{1,2}\/)+|\/$/g, '');
export const toTypeScriptPath = (path: string): string => path.replace(/\.js(x?)$/, '.ts$1');
export const isSourceFilePath = (path: string): boolean => SOURCE_FILE_PATTERN.test(path);
export const hasKnownExtension = (path: string): boolean => KNOWN_FILE_PATTERN.test(path);
export const isPlaceholder = (text: string): boolean =>
  PLACEHOLDER_PATTERN.test(text) || CASED_PLACEHOLDER_PATTERN.test(text);

/** Lists the literal relative paths in `blocks`, in document order. Links are left to the rule `broken-link`. */
export function listPathMentions(blocks: TextBlock[], commands: CommandMention[]): PathMention[] {
  const mentions = blocks
    .filter(({ fenceLine, text }) => !fenceLine && /[`/]/.test(text))
    .flatMap((block) => [...listCodePaths(block), ...listProsePaths(block)]);
  return [...mentions, ...commands.flatMap(findScriptPath)].sort(
    (a, b) => a.block.line - b.block.line || a.offset - b.offset,
  );
}

function listCodePaths(block: TextBlock): PathMention[] {
  return listCodeSpans(block).flatMap((span) => {
    const text = CODE_PATH_PATTERN.exec(span.text)?.[1];
    const isLinkLabel = /^[^[\]]*\][([]/.test(block.text.slice(span.offset + span.text.length));
    const isPath = text !== undefined && (text.includes('/') || hasKnownExtension(text));
    return isPath && !isLinkLabel ? { ...span, text, syntax: 'code' as const } : [];
  });
}

function listProsePaths(block: TextBlock): PathMention[] {
  return [...block.text.matchAll(PROSE_PATH_PATTERN)].flatMap(({ 1: text, index }) =>
    text && hasKnownExtension(text) ? { text, block, offset: index, syntax: 'prose' as const } : [],
  );
}

function findScriptPath({ text: command, block, offset, directory }: CommandMention): PathMention[] {
  const prefix = INTERPRETER_PATTERN.exec(command)?.[0] ?? '';
  const text = CODE_PATH_PATTERN.exec(command.slice(prefix.length).split(/\s/, 1)[0]!)?.[1];
  if (!text || !isSourceFilePath(text) || (prefix === '' && !text.startsWith('./'))) return [];
  return [{ text, block, offset: offset + prefix.length, syntax: 'command', directory }];
}
