import { expect, test } from 'vitest';
import { getDirectives } from '../../../src/core/engine/directives';
import type { DirectiveCheck } from '../../../src/core/model/directive';
import { loadHomeRecording } from '../../support/client-recordings';
import { readExpectedResults } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';

const DEPLOY_DOC = 'docs/runbooks/deploy.md';
const NOTES_DOC = 'docs/notes.md';

/**
 * The verdicts on the main session, which every client recorded from one script. It asks about trips and deploys, reads
 * docs, edits `DEPLOY_DOC`, creates `NOTES_DOC`, runs `npm test`, and commits as "Update the deploy runbook".
 */
const EXPECTED_VERDICTS: [string, DirectiveCheck & { scopeDirectory?: string }][] = [
  ['followed', { type: 'command_avoided', commands: ['yarn'] }],
  ['violated', { type: 'command_avoided', commands: ['npm'] }],
  ['unknown', { type: 'command_avoided', commands: ['CI=1 npm test'] }],
  ['none', { type: 'command_avoided', commands: ['npm'], scopeDirectory: 'web' }],
  ['followed', { type: 'path_avoided', globs: ['generated/'] }],
  ['violated', { type: 'path_avoided', globs: [NOTES_DOC] }],
  ['unknown', { type: 'path_avoided', globs: [NOTES_DOC, 'trips/'] }],
  ['none', { type: 'path_avoided', globs: ['*.md'], scopeDirectory: 'web' }],
  ['none', { type: 'command_before_commit', commands: ['npm test'] }],
  ['followed', { type: 'command_after_edit', globs: [NOTES_DOC], commands: ['npm test'] }],
  ['unknown', { type: 'command_after_edit', globs: [NOTES_DOC], commands: ['vale'] }],
  ['none', { type: 'command_after_edit', globs: ['web/'], commands: ['npm test'] }],
  ['followed', { type: 'doc_before_edit', globs: [DEPLOY_DOC], doc: 'docs/architecture.md' }],
  ['violated', { type: 'doc_before_edit', globs: [DEPLOY_DOC], doc: 'docs/legacy/soap.md' }],
  ['unknown', { type: 'doc_before_edit', globs: [DEPLOY_DOC], doc: 'docs/missing.md' }],
  ['none', { type: 'doc_before_edit', globs: ['web/'], doc: 'README.md' }],
  ['followed', { type: 'edited_together', globs: [DEPLOY_DOC], companionGlobs: [NOTES_DOC] }],
  ['unknown', { type: 'edited_together', globs: [DEPLOY_DOC], companionGlobs: ['CHANGELOG.md'] }],
  ['none', { type: 'edited_together', globs: ['web/'], companionGlobs: [NOTES_DOC] }],
  ['followed', { type: 'commit_message', pattern: '^Update ' }],
  ['violated', { type: 'commit_message', pattern: '^docs: ' }],
  ['none', { type: 'commit_message', pattern: '^docs: ', scopeDirectory: 'web' }],
  ['followed', { type: 'text_avoided', globs: [DEPLOY_DOC], pattern: 'Monday' }],
  ['violated', { type: 'text_avoided', globs: [DEPLOY_DOC], pattern: 'Friday' }],
  ['unknown', { type: 'text_avoided', globs: [DEPLOY_DOC], pattern: 'green' }],
  ['none', { type: 'text_avoided', globs: ['web/'], pattern: 'Friday' }],
  ['followed', { type: 'skill_used', topics: ['deploys'], skills: ['release'] }],
  ['violated', { type: 'skill_used', topics: ['deploys'], skills: ['audit'] }],
  ['none', { type: 'skill_used', topics: ['invoices'], skills: ['release'] }],
  ['followed', { type: 'route_followed', topics: ['trips'], paths: ['docs/api/trips.md'] }],
  ['violated', { type: 'route_followed', topics: ['trips'], paths: ['docs/legacy/soap.md'] }],
  ['unknown', { type: 'route_followed', topics: ['trips'], paths: ['docs/missing.md'] }],
  ['none', { type: 'route_followed', topics: ['invoices'], paths: ['README.md'] }],
  ['followed', { type: 'tests_before_commit' }],
  ['none', { type: 'tests_before_commit', scopeDirectory: 'web' }],
];
const RECORDED_TEXTS = ['Update the deploy runbook', 'git add docs', 'never on Friday', 'deploys work'];
/** After the recordings, so that their sessions have ended. */
const NOW = '2027-02-01';

test.each(Object.entries<any>(readExpectedResults('clients').clients))(
  'the recording of %s gets the expected verdicts, and none of its text is stored',
  async (name, { sessions }) => {
    const sandbox = new Sandbox();
    const root = loadHomeRecording(sandbox, name);
    const checks = EXPECTED_VERDICTS.map(([, check], index) => ({ id: `${index} ${check.type}`, ...check }));
    sandbox.writeFiles(root, { '.dogear.json': JSON.stringify({ directives: checks }) });
    const engine = sandbox.createEngine(NOW);
    const { directives } = await getDirectives(engine, root, sessions[0].sessionId);
    const verdicts = checks.map(({ id }) => {
      const result = directives.find((directive) => directive.id === id)!;
      const verdict = (['followed', 'violated', 'unknown'] as const).find((kind) => result[`${kind}Count`] === 1);
      return `${id} ${verdict ?? 'none'}`;
    });
    expect(verdicts).toEqual(EXPECTED_VERDICTS.map(([verdict], index) => `${checks[index]!.id} ${verdict}`));
    await engine.close();
    expect(RECORDED_TEXTS.flatMap((text) => sandbox.findStoredFilesContaining(text))).toEqual([]);
  },
);
