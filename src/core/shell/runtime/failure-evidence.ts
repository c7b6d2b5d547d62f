import type { LoggedOutput } from './logged-output';

/** Programs that end quickly, and print a message that starts with their name when they fail. */
const UTILITY_PATTERN = /^(mkdir|rmdir|touch|chmod|chown|ln|cp|mv|rm|du|df|wc|date|stat|file|sort|uniq|tr|mktemp)$/;
const FAILURE_MESSAGES: [programPattern: RegExp, messagePattern: RegExp][] = [
  [/^(python[\d.]*|py)$/, /^(Traceback \(most recent call last\):|(Syntax|Indentation)Error: )/m],
  [/^node$/, /^Node\.js v\d/m],
  [/^git$/, /^fatal: /m],
  [/^(npm|pnpm|yarn)$/, /^(npm (ERR!|error)|\s*ELIFECYCLE|error Command failed)/m],
  [/^make$/, /^make(\[\d+\])?: \*\*\* /m],
];
/** Less than the score of any matching output, so that a message decides only between otherwise equal replays. */
const MESSAGE_WEIGHT = 0.25;

export const isUtility = (name: string): boolean => UTILITY_PATTERN.test(name);

/** Returns the penalty for assuming that the program `name` failed. It is negative if `output` reports a failure. */
export function getFailureWeight(name: string, { text }: LoggedOutput): number {
  if (isUtility(name))
    return text.startsWith(`${name}: `) || text.includes(`\n${name}: `) ? -MESSAGE_WEIGHT : MESSAGE_WEIGHT;
  const messagePattern = FAILURE_MESSAGES.find(([programPattern]) => programPattern.test(name))?.[1];
  if (messagePattern?.test(text)) return -MESSAGE_WEIGHT;
  return name === 'git' ? MESSAGE_WEIGHT : 0;
}
