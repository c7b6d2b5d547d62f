import { join } from 'node:path';
import { DAY_MS, formatIsoDate } from '../util/time';
import { getClaudeProjectDirectory } from './log-writers';

type DemoObservation = [daysAgo: number, type: string, summary: string, fields: Record<string, string>];

const BOOKING_OBSERVATIONS: DemoObservation[] = [
  [
    48,
    'decision',
    'Seat holds lock the sailing row',
    { Before: 'Seats were counted in Redis', After: 'SELECT FOR UPDATE in Postgres', Files: 'src/booking/holds.ts' },
  ],
  [
    30,
    'bugfix',
    'Retried refunds were paid twice',
    {
      Before: 'A new idempotency key on each retry',
      After: 'One key for each ticket and reason',
      Files: 'src/payments/refunds.ts',
    },
  ],
  [19, 'discovery', 'Stripe webhooks arrive out of order', { Context: 'A refund event came before its payment' }],
  [
    4,
    'problem',
    'Departures shift at daylight saving',
    { Symptoms: 'The 02:30 sailing is listed twice', Status: 'Open' },
  ],
];

const KIOSK_OBSERVATIONS: DemoObservation[] = [
  [
    40,
    'decision',
    'Scans queue in SQLite while offline',
    { Before: 'Scans were lost with the network', After: 'A queue with idempotency keys' },
  ],
  [
    9,
    'problem',
    'Card reader times out in the cold',
    { Symptoms: 'Stripe payments hang below zero', Status: 'Resolved' },
  ],
];

/** Returns the contents of both projects' memory files, keyed by absolute path, in the formats that search reads. */
export function buildMemoryFiles(
  home: string,
  roots: { booking: string; kiosk: string },
  now: number,
): Record<string, string> {
  const memoryDirectory = join(home, '.claude', 'memory');
  const autoMemoryDirectory = join(getClaudeProjectDirectory(home, roots.booking), 'memory');
  const projects = { 'ferry-booking': { path: roots.booking }, 'port-kiosk': { path: roots.kiosk } };
  return {
    [join(memoryDirectory, 'memory-config.json')]: JSON.stringify({
      memory_path: memoryDirectory,
      fallback_project: 'general',
      projects,
    }),
    [join(memoryDirectory, 'projects', 'ferry-booking.observations.md')]: formatObservationsFile(
      'ferry-booking',
      BOOKING_OBSERVATIONS,
      now,
    ),
    [join(memoryDirectory, 'projects', 'port-kiosk.observations.md')]: formatObservationsFile(
      'port-kiosk',
      KIOSK_OBSERVATIONS,
      now,
    ),
    [join(autoMemoryDirectory, 'MEMORY.md')]: '- [Deploy window](deploy-window.md) — never during boarding\n',
    [join(autoMemoryDirectory, 'deploy-window.md')]:
      '---\nname: deploy-window\ndescription: Never deploy while a ferry is boarding\nmetadata:\n  type: feedback\n---\n\n' +
      'Terminals restart on a deploy. Wait for the gap between 10:15 and 11:30.\n',
  };
}

function formatObservationsFile(project: string, entries: DemoObservation[], now: number): string {
  const formatDay = (daysAgo: number) => formatIsoDate(now - daysAgo * DAY_MS);
  const rows = entries.map(
    ([daysAgo, type, summary, { Files = '' }], index) =>
      `| ${index + 1} | ${formatDay(daysAgo)} | ${type} | ${summary} | ${Files} |`,
  );
  const details = entries.flatMap(([daysAgo, type, summary, fields], index) => [
    `\n### [${index + 1}] ${formatDay(daysAgo)} | ${type} | ${summary}`,
    ...Object.entries(fields).map(([name, text]) => `**${name}:** ${text}`),
  ]);
  const header = ['| # | Date | Type | Summary | Files |', '|---|------|------|---------|-------|'];
  return [`# Observations - ${project}\n`, '## Index\n', ...header, ...rows, '\n## Details', ...details, ''].join('\n');
}
