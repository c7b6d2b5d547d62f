/** One action in a synthetic session. `maxLineCount` limits a read to the first lines of the doc. */
export type DemoAction =
  | { kind: 'prompt' | 'say'; text: string }
  | { kind: 'read'; path: string; maxLineCount?: number }
  | { kind: 'search' | 'edit' | 'mention'; path: string }
  | { kind: 'skill'; name: string }
  | { kind: 'explore'; paths: string[] }
  | { kind: 'run'; command: string; output: string; failed?: boolean };

/** A template for a recurring task. `weight` is its relative frequency. */
interface TaskTemplate {
  weight: number;
  prompts: string[];
  /** Paths relative to `docs/`. Each is read in most tasks. */
  docPaths: string[];
  /** The directory that the agent searches when no link leads it to the docs. */
  searchDirectory?: string;
  editedFile?: string;
  skill?: string;
  answer: string;
}

const TASK_TEMPLATES: TaskTemplate[] = [
  {
    weight: 5,
    prompts: ['A retried refund was paid twice. Find out why.', 'Refund every ticket of a cancelled sailing.'],
    docPaths: ['payments/README.md', 'payments/refunds.md', 'testing.md'],
    searchDirectory: 'docs/payments',
    editedFile: 'src/payments/refunds.ts',
    answer: 'The retry made a new idempotency key. It now reuses the first one, and a test covers it.',
  },
  {
    weight: 2,
    prompts: ['Payment webhooks fail their signature check.', 'Handle a webhook that arrives before its payment.'],
    docPaths: ['payments/README.md', 'payments/webhooks.md'],
    searchDirectory: 'docs/payments',
    editedFile: 'src/payments/webhooks.ts',
    answer: 'The body was parsed before it was verified. The check now runs on the raw bytes.',
  },
  {
    weight: 4,
    prompts: ['The 07:40 sailing was oversold by two seats.', 'Extend a seat hold when payment starts.'],
    docPaths: ['README.md', 'booking/README.md', 'booking/seat-holds.md'],
    editedFile: 'src/booking/holds.ts',
    answer: 'Two holds read the same cached count. Both now lock the sailing row first.',
  },
  {
    weight: 1,
    prompts: ['Charge for a trailer by its length.'],
    docPaths: ['booking/README.md', 'booking/vehicle-deck.md'],
    editedFile: 'src/booking/deck.ts',
    answer: 'A trailer now adds its length and half a metre to the lane metres.',
  },
  {
    weight: 1,
    prompts: ['Add an index for the manifest query.'],
    docPaths: ['database/schema.md', 'database/migrations.md'],
    editedFile: 'migrations/001-sailings.sql',
    answer: 'The index is built concurrently, so sales go on meanwhile.',
  },
  {
    weight: 2,
    prompts: ['Release what is on main.', 'The release broke check-in. Roll it back.'],
    docPaths: ['runbooks/deploy.md', 'runbooks/rollback.md'],
    searchDirectory: 'docs/runbooks',
    skill: 'release',
    answer: 'It is out at the smallest port, and the error rate is flat.',
  },
];

const WEIGHTED_TASK_TEMPLATES = TASK_TEMPLATES.flatMap((template) =>
  Array<TaskTemplate>(template.weight).fill(template),
);

/**
 * Generates the actions of one task. If `arePaymentDocsLinked`, CLAUDE.md already links to the payments docs, so the
 * agent rarely searches for them.
 */
export function generateRandomTask(generateRandomNumber: () => number, arePaymentDocsLinked: boolean): DemoAction[] {
  const pickRandom = <T>(items: T[]) => items[Math.floor(generateRandomNumber() * items.length)] as T;
  const { prompts, docPaths, searchDirectory, editedFile, skill, answer } = pickRandom(WEIGHTED_TASK_TEMPLATES);
  const needsSearch =
    generateRandomNumber() < (arePaymentDocsLinked && searchDirectory === 'docs/payments' ? 0.1 : 0.9);
  const paths = docPaths.filter(() => generateRandomNumber() < 0.85).map((path) => `docs/${path}`);
  const actions: DemoAction[] = [{ kind: 'prompt', text: pickRandom(prompts) }];
  if (skill) actions.push({ kind: 'skill', name: skill });
  if (searchDirectory && needsSearch)
    actions.push(
      { kind: 'search', path: searchDirectory },
      { kind: 'search', path: pickRandom([searchDirectory, 'docs']) },
    );
  if (generateRandomNumber() < 0.25) actions.push({ kind: 'read', path: 'docs/architecture.md', maxLineCount: 11 });
  if (generateRandomNumber() < 0.2) actions.push({ kind: 'explore', paths });
  else actions.push(...paths.map((path): DemoAction => ({ kind: 'read', path })));
  if (editedFile) actions.push({ kind: 'edit', path: editedFile });
  return [...actions, { kind: 'say', text: answer }];
}

/**
 * Generates the last actions of a session: usually passing tests and a commit, sometimes failing tests and no commit,
 * and sometimes a commit that violates the project's directives.
 */
export function generateSessionEnding(generateRandomNumber: () => number): DemoAction[] {
  const randomNumber = generateRandomNumber();
  if (randomNumber < 0.25)
    return [{ kind: 'run', command: 'npm test', output: 'Tests  2 failed | 84 passed', failed: true }];
  return [
    randomNumber < 0.85
      ? { kind: 'run', command: 'npm test', output: 'Tests  86 passed' }
      : { kind: 'run', command: 'yarn add date-fns', output: 'Done in 1.2s.' },
    { kind: 'run', command: "git commit -am 'Finish the task'", output: '[main 4f2a9c1] Finish the task' },
  ];
}

/** Runs once, at the start of the history. It results in two `cold` docs and one `mentioned` doc. */
export const FIRST_TASK_ACTIONS: DemoAction[] = [
  { kind: 'prompt', text: 'Follow @docs/onboarding.md and tell me how sailings are priced.' },
  { kind: 'mention', path: 'docs/onboarding.md' },
  { kind: 'read', path: 'docs/booking/timetables.md' },
  { kind: 'read', path: 'docs/payments/currencies.md' },
  { kind: 'say', text: 'Each ticket is rounded in its own currency before the total is added up.' },
];

/** The actions that `playDemoSession` writes in real time. */
export const LIVE_SESSION_ACTIONS: DemoAction[] = [
  { kind: 'prompt', text: 'A storm is coming. Cancel the evening sailings and refund the passengers.' },
  { kind: 'read', path: 'docs/README.md' },
  { kind: 'search', path: 'docs/runbooks' },
  { kind: 'read', path: 'docs/runbooks/storm-cancellation.md' },
  { kind: 'read', path: 'docs/payments/refunds.md' },
  { kind: 'say', text: 'Both sailings are closed, and every ticket is refunded to its card.' },
  { kind: 'prompt', text: 'Now release their seat holds.' },
  { kind: 'explore', paths: ['docs/booking/seat-holds.md', 'docs/database/schema.md'] },
  { kind: 'edit', path: 'src/booking/holds.ts' },
  { kind: 'say', text: 'The holds are released.' },
];
