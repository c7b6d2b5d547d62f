// A fictional project with deliberate defects: the runbooks have no index doc; the payments index omits the chargebacks
// doc, which covers code that agents often edit; the booking index has a broken link; and the design docs are
// unreachable.

/**
 * Formats a Markdown doc from `title` and `sections`, which maps headings to text. Each sentence is on a separate line.
 */
function formatDoc(title: string, sections: Record<string, string>): string {
  const body = Object.entries(sections).map(([heading, text]) => `## ${heading}\n\n${text.replaceAll('. ', '.\n')}\n`);
  return [`# ${title}\n`, ...body].join('\n');
}

function formatIndexDoc(title: string, links: Record<string, string>): string {
  const items = Object.entries(links).map(([target, text]) => `- [${text}](${target})`);
  return `# ${title}\n\n${items.join('\n')}\n`;
}

const formatSourceFile = (name: string) => `export function ${name}(): void {}\n`;

export const BOOKING_PROJECT_FILES: Record<string, string> = {
  'CLAUDE.md':
    '# Ferry booking\n\nSells tickets for foot passengers and vehicles.\n\nFollow @docs/conventions.md\n\n' +
    '- Start at [the docs](docs/README.md).\n- Before touching money, read [payments](docs/payments/README.md).\n' +
    '- Never use `yarn`.\n- Run `npm test` before every commit.\n- Seat holds expire in `src/holds.ts`.\n',
  'AGENTS.md':
    '# Ferry booking\n\nStart at [the docs](docs/README.md), and follow [the conventions](docs/conventions.md).\n',
  'README.md':
    '# Ferry booking\n\nA made-up project that shows what Dogear does. Its [docs](docs/README.md) are too.\n',
  '.claude/rules/migrations.md':
    '---\npaths:\n  - "migrations/**"\n---\n\n# Migrations\n\nNever edit a migration that has been released.\n',
  '.claude/skills/release/SKILL.md':
    '---\nname: release\ndescription: Cut a release and watch it roll out\n---\n\n# Release\n\nTag, deploy to one port, then the rest.\n',
  'docs/README.md': formatIndexDoc('Docs', {
    'architecture.md': 'Architecture',
    'testing.md': 'Testing',
    'onboarding.md': 'Onboarding',
    'security.md': 'Security',
    'booking/README.md': 'Booking',
    'payments/README.md': 'Payments',
    'database/README.md': 'Database',
    'runbooks/deploy.md': 'Deploying',
  }),
  'docs/conventions.md': formatDoc('Conventions', {
    Money: 'Amounts are integer cents with a currency. Never use a float.',
    Time: 'Store UTC. Show a departure in the time zone of its port.',
  }),
  'docs/architecture.md': formatDoc('Architecture', {
    Services: 'The storefront calls the booking service. The booking service owns sailings, holds and tickets.',
    Events: 'Every change is written to the outbox in the same transaction. A relay publishes the outbox to the queue.',
    'Port terminals': 'A terminal keeps a copy of the manifest. It checks passengers in while offline. It syncs later.',
    'Failure modes': 'A lost queue delays emails only. A lost database stops sales. Terminals go on in both cases.',
  }),
  'docs/testing.md': formatDoc('Testing', {
    'Running tests': 'Run npm test. The suite starts its own Postgres.',
    Clocks: 'Freeze the clock in any test of a hold. Daylight saving has its own fixtures.',
  }),
  'docs/onboarding.md': formatDoc('Onboarding', {
    'First day': 'Clone, install, and seed a timetable with npm run seed.',
  }),
  'docs/security.md': formatDoc('Security', {
    'Passenger data': 'A manifest holds passport numbers. Never log one. Erase it 30 days after the sailing.',
  }),
  'docs/booking/README.md': formatIndexDoc('Booking', {
    'seat-holds.md': 'Seat holds',
    'vehicle-deck.md': 'The vehicle deck',
    'timetables.md': 'Timetables',
    'group-bookings.md': 'Group bookings',
    'waitlist.md': 'The waiting list',
  }),
  'docs/booking/seat-holds.md': formatDoc('Seat holds', {
    Lifetime: 'A hold lasts 15 minutes. Starting a payment extends it once.',
    Overselling: 'Take a hold with SELECT FOR UPDATE on the sailing. Never count seats in the cache.',
  }),
  'docs/booking/vehicle-deck.md': formatDoc('The vehicle deck', {
    'Lane metres': 'The deck is sold in lane metres. A trailer adds its length and half a metre.',
    'Dangerous goods': 'Dangerous goods sail on the open deck only. They lower the passenger limit.',
  }),
  'docs/booking/timetables.md': formatDoc('Timetables', {
    Sailings: 'A timetable is expanded into sailings 400 days ahead. A tide window can move a departure.',
  }),
  'docs/booking/group-bookings.md': formatDoc('Group bookings', {
    Deposits: 'Ten or more passengers pay a deposit of 20%.',
  }),
  'docs/payments/README.md': formatIndexDoc('Payments', {
    'refunds.md': 'Refunds',
    'webhooks.md': 'Webhooks',
    'currencies.md': 'Currencies',
  }),
  'docs/payments/refunds.md': formatDoc('Refunds', {
    Idempotency: 'Every refund carries an idempotency key made of the ticket and the reason. A retry reuses it.',
    'Cancelled sailings': 'A sailing cancelled for weather is refunded in full. The refund goes to the original card.',
  }),
  'docs/payments/webhooks.md': formatDoc('Webhooks', {
    Signatures: 'Verify the signature on the raw body. Refuse a webhook older than five minutes.',
    Ordering: 'Webhooks arrive out of order. Fetch the payment instead of trusting the event.',
  }),
  'docs/payments/currencies.md': formatDoc('Currencies', {
    Rounding: 'Round each ticket, then add. Kroner have no cents.',
  }),
  'docs/payments/chargebacks.md': formatDoc('Chargebacks', {
    Evidence: 'Send the boarding scan within seven days.',
    Disputes: 'Never refund a disputed payment. Check for a dispute in `src/payments/refunds.ts`.',
  }),
  'docs/database/README.md': formatIndexDoc('Database', { 'schema.md': 'Schema', 'migrations.md': 'Migrations' }),
  'docs/database/schema.md': formatDoc('Schema', {
    Tables: 'A sailing has holds and tickets. A ticket has one payment and any number of refunds.',
  }),
  'docs/database/migrations.md': formatDoc('Migrations', {
    'Expand, then contract': 'Add the column in one release. Drop the old one in the next. Build indexes concurrently.',
  }),
  'docs/runbooks/deploy.md': formatDoc('Deploying', {
    Steps: 'Deploy to the smallest port first. Never deploy during boarding.',
  }),
  'docs/runbooks/rollback.md': formatDoc('Rolling back', {
    Steps: 'Redeploy the previous tag. Leave the migrations in place.',
  }),
  'docs/runbooks/storm-cancellation.md': formatDoc('Cancelling for a storm', {
    Steps: 'Close the sailing. Offer the next one. Refund those who decline.',
  }),
  'docs/runbooks/terminal-offline.md': formatDoc('A terminal is offline', {
    Steps: 'Print the manifest. Sync after departure.',
  }),
  'docs/design/accessibility.md': formatDoc('Accessibility', { 'Seat map': 'The seat map works by keyboard alone.' }),
  'docs/design/emails.md': formatDoc('Emails', {
    Tickets: 'The barcode is an attachment, since ports have poor signal.',
  }),
  'package.json':
    '{\n  "name": "ferry-booking",\n  "scripts": { "test": "vitest run" },\n  "dependencies": { "fastify": "5", "pg": "8", "stripe": "18" }\n}\n',
  'migrations/001-sailings.sql': 'create table sailings (id bigint primary key);\n',
  'src/booking/deck.ts': formatSourceFile('laneMetres'),
  'src/booking/holds.ts': formatSourceFile('takeHold'),
  'src/payments/refunds.ts': formatSourceFile('refund'),
  'src/payments/webhooks.ts': formatSourceFile('verify'),
};

/** A second project, to demonstrate search across projects. */
export const KIOSK_PROJECT_FILES: Record<string, string> = {
  'README.md': '# Port kiosk\n\nSelf-service check-in at the quay.\n',
  'docs/offline.md': formatDoc('Working offline', { Queue: 'Scans wait in SQLite. Each has an idempotency key.' }),
  'package.json': '{\n  "name": "port-kiosk",\n  "dependencies": { "react": "19", "stripe": "18" }\n}\n',
};
