/** A word start, a compiler flag such as `-I`, or the scheme of a URL to a local file. */
const PATH_START = String.raw`(?:(?<=^|[\s"'\x60“‘«([{=,;@|*]|[<>](?!\/\w+>)|\s-[A-Za-z]|:(?!\/\/))|\bfile:|\b[a-z-]+:\/\/file(?=\/))`;
const SEPARATOR = String.raw`(?:[\\/]|%2F|%5C)`;
const SEGMENT_CHARACTER = String.raw`(?:\\ |(?!%2F|%5C)[^\s"'\x60”’)\]}<>|*\\/])`;
/** A directory name may contain spaces if they precede capitalised words, as in `Program Files (x86)`. */
const DIRECTORY_NAME = String.raw`${SEGMENT_CHARACTER}+(?: (?:[A-Z][\p{L}\d.-]*|\(x86\))){0,3}`;
const PATH_ROOT = String.raw`(?:${SEPARATOR}{0,4}(?:\?\\+)?[A-Za-z](?::|%3[Aa])|~\w*|\$HOME|%USERPROFILE%)?`;
const ABSOLUTE_PATH_PATTERN = new RegExp(
  `${PATH_START}${PATH_ROOT}${SEPARATOR}{1,4}((?:${DIRECTORY_NAME}${SEPARATOR}{1,4})+)(${SEGMENT_CHARACTER}*)`,
  'gu',
);
const SYSTEM_DIRECTORY_PATTERN = /^\/(?:home|Users|root|mnt|Volumes|private|tmp|var|opt|srv|etc|usr)\//;
const HOME_PARENT_PATTERN = /(?:^|[\\/])(?:home|users)[\\/]+$/i;
const HTTP_METHOD_PATTERN = /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) \x60?$/;
const ROUTE_PATTERN = /^\/(?:api|v\d+|graphql|o?auth2?|\.well-known)\/|\/[:{]\w/;

export interface PathRedactionOptions {
  /** Directories that are removed first and in any spelling, even if their names contain spaces. */
  privateDirectories?: string[];
  /** The project's top-level directories. A path such as `/docs/a.md` is then a link from the project's root. */
  topLevelDirectories?: ReadonlySet<string>;
}

/** Returns a function that reduces each absolute file path in a text to its last segment. URL paths are unchanged. */
export function createPathRedactor({ privateDirectories = [], topLevelDirectories }: PathRedactionOptions) {
  const privatePatterns = privateDirectories.flatMap((directory) => createDirectoryPattern(directory) ?? []);
  const isUrlPath = (path: string, precedingText: string) =>
    /^\/[^/]/.test(path) &&
    !SYSTEM_DIRECTORY_PATTERN.test(path) &&
    (HTTP_METHOD_PATTERN.test(precedingText) ||
      ROUTE_PATTERN.test(path) ||
      topLevelDirectories?.has(path.split('/')[1]!));
  const redactPath = (path: string, directories: string, name: string, offset: number, text: string) => {
    if (isUrlPath(path, text.slice(Math.max(0, offset - 10), offset))) return path;
    // The last segment of `/home/alice` is a user name.
    return HOME_PARENT_PATTERN.test(directories) ? '…' : `…/${name}`;
  };
  return (text: string): string =>
    privatePatterns
      .reduce((result, pattern) => result.replace(pattern, '…'), text)
      .replace(ABSOLUTE_PATH_PATTERN, redactPath);
}

/** Matches `directory` with any separators, percent-encoded, or with dashes as in the name of a client's log directory. */
function createDirectoryPattern(directory: string): RegExp | undefined {
  const segments = directory
    .replace(/^[a-z]:/i, '')
    .split(/[\\/]/)
    .filter(Boolean);
  if (segments.length === 0) return undefined;
  const toSource = (segment: string) =>
    segment.toWellFormed().replace(/[^A-Za-z\d]/gu, (character) => {
      const literal = `\\u{${character.codePointAt(0)!.toString(16)}}`;
      return `(?:\\\\?${literal}|${encodeURIComponent(character).replace(/[.*()]/, '\\$&')}|-)`;
    });
  // With a single segment, a dash would match text such as `--root`.
  const separator = segments.length > 1 ? `(?:${SEPARATOR}|-){1,4}` : `${SEPARATOR}{1,4}`;
  const prefix = String.raw`(?:file:)?(?:${SEPARATOR}{0,3}[a-z](?::|%3A)|\/(?:mnt\/)?[a-z](?=\/))?`;
  return new RegExp(
    String.raw`(?<![\w.…/-])${prefix}${separator}${segments.map(toSource).join(separator)}(?![\w])`,
    'giu',
  );
}
