/** Claude Code truncates a longer slug to this length and appends a hash. */
const MAX_SLUG_LENGTH = 200;

/** Returns the name of the directory in which Claude Code stores the logs and memory of sessions started in `path`. */
export const toProjectSlug = (path: string): string => path.normalize('NFC').replace(/[^a-zA-Z0-9]/g, '-');

export function matchesProjectSlug(slug: string, path: string): boolean {
  return toProjectSlug(path).slice(0, MAX_SLUG_LENGTH) === slug.slice(0, MAX_SLUG_LENGTH);
}
