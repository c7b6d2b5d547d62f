/** `note` is informational. Only `fail` makes `dogear doctor` fail. */
export type CheckLevel = 'ok' | 'note' | 'warn' | 'fail';

export interface DoctorCheck {
  /** A stable identifier that scripts can rely on. */
  id: string;
  title: string;
  level: CheckLevel;
  message: string;
  details?: string[];
  /** Set for every check with level `warn` or `fail`. */
  fix?: string;
}

const MAX_LISTED_ITEM_COUNT = 5;

export function truncateList(items: string[]): string[] {
  const omittedCount = items.length - MAX_LISTED_ITEM_COUNT;
  return omittedCount > 1 ? [...items.slice(0, MAX_LISTED_ITEM_COUNT), `and ${omittedCount} more`] : items;
}
