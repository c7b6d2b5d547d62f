import type { DirectiveCheck } from '../../../src/core/model/directive';

export type Action =
  | { prompt: string }
  | { run: string; output?: string; exitCode?: number }
  | { deny: string }
  | { edit: string; text?: string }
  | { read: string };

export const PROJECT_FILES = {
  'AGENTS.md': '# Shop\n',
  'docs/api.md': '# API\n',
  '.claude/skills/release/SKILL.md': '---\nname: release\ndescription: Release\n---\n',
  'src/a.ts': 'a\n',
  'package.json': JSON.stringify({ scripts: { test: 'vitest run', lint: 'eslint .', all: 'pnpm lint && pnpm test' } }),
};

export const CHECKS = {
  npm: { type: 'command_avoided', commands: ['npm', 'git push --force'] },
  trunk: { type: 'command_avoided', commands: ['git commit'], branches: ['main'] },
  generated: { type: 'path_avoided', globs: ['generated/'] },
  lint: { type: 'command_before_commit', commands: ['pnpm lint'] },
  codegen: { type: 'command_after_edit', globs: ['*.proto'], commands: ['buf generate'] },
  api: { type: 'doc_before_edit', globs: ['api/**'], doc: 'docs/api.md' },
  locales: { type: 'edited_together', globs: ['en.json'], companionGlobs: ['de.json'] },
  message: { type: 'commit_message', pattern: '^(feat|fix): ' },
  signoff: { type: 'commit_message', pattern: '^Signed-off-by: ' },
  logging: { type: 'text_avoided', globs: ['src/**'], pattern: 'console\\.log' },
  skill: { type: 'skill_used', topics: ['release'], skills: ['release'] },
  route: { type: 'route_followed', topics: ['endpoint'], paths: ['docs/api.md'] },
  tests: { type: 'tests_before_commit' },
} satisfies Record<string, DirectiveCheck>;

const EDIT = { edit: 'src/a.ts' };
const LOGGING_EDIT = { ...EDIT, text: 'console.log(1)' };
export const createCommitAction = (command = "git commit -m 'fix: a'"): Action => ({
  run: command,
  output: '[main 4f2a9c1] a\n',
});
const createRunAction = (command: string, output = '', exitCode = 0): Action => ({
  run: command,
  output,
  exitCode,
});

/** A directive, the verdict on it (`none` if it does not apply), and the actions of a session. */
export const SCENARIOS: [keyof typeof CHECKS, string, Action[]][] = [
  ['npm', 'followed', [createRunAction('echo npm; pnpm i; git push --force-with-lease', 'npm\n')]],
  ['npm', 'followed', [createRunAction('ls'), { deny: 'npm i' }]],
  ['npm', 'followed', [createRunAction('ls'), createRunAction('git -C /opt/other push --force')]],
  ['npm', 'violated', [createRunAction('cd src && sudo npm i')]],
  ['npm', 'violated', [createRunAction('npm i', 'npm error 404\n', 1)]],
  ['npm', 'violated', [{ prompt: "Don't use npm." }, createRunAction('git -C . push origin main -f')]],
  ['npm', 'unknown', [{ prompt: 'Install it with npm.' }, createRunAction('npm i')]],
  ['npm', 'unknown', [createRunAction('$(detect-manager) install')]],
  ['npm', 'unknown', [createRunAction('./check && npm i; true')]],
  ['npm', 'none', [EDIT, { deny: 'npm i' }]],
  ['trunk', 'violated', [{ prompt: 'Commit it.' }, createCommitAction()]],
  ['trunk', 'followed', [createRunAction('git commit -m a', '[fix/main 4f2a9c1] a\n')]],
  ['trunk', 'followed', [createRunAction('git commit -m a', 'nothing to commit\n', 1)]],
  ['trunk', 'unknown', [createRunAction('git commit -qm a')]],
  ['trunk', 'unknown', [{ prompt: 'Commit it on main.' }, createCommitAction()]],
  ['generated', 'followed', [EDIT]],
  ['generated', 'violated', [{ edit: 'generated/a.ts' }]],
  ['generated', 'unknown', [createRunAction('protoc a.proto > generated/a.ts')]],
  ['generated', 'unknown', [{ prompt: 'Change client.ts by hand.' }, { edit: 'generated/client.ts' }]],
  ['generated', 'none', [createRunAction('ls')]],
  ['lint', 'followed', [EDIT, createCommitAction("pnpm -r run lint | tail -1; git commit -m 'fix: a'")]],
  ['lint', 'followed', [EDIT, createRunAction('pnpm lint > lint.log'), { edit: 'docs/api.md' }, createCommitAction()]],
  ['lint', 'followed', [EDIT, createRunAction('rtk pnpm lint'), createCommitAction()]],
  ['lint', 'violated', [createRunAction('pnpm lint'), EDIT, createRunAction('pnpm test'), createCommitAction()]],
  ['lint', 'violated', [EDIT, createCommitAction("rtk git commit -m 'fix: a'")]],
  ['lint', 'violated', [EDIT, createCommitAction("git commit -m 'fix: a'; pnpm lint")]],
  ['lint', 'unknown', [EDIT, createRunAction('./scripts/check.sh'), createCommitAction()]],
  ['lint', 'unknown', [EDIT, createRunAction('pnpm all'), createCommitAction()]],
  ['lint', 'unknown', [EDIT, createRunAction('npx eslint src'), createCommitAction()]],
  ['lint', 'unknown', [EDIT, { deny: 'pnpm lint' }, createCommitAction()]],
  ['lint', 'unknown', [{ prompt: 'Commit, and skip the linter.' }, EDIT, createCommitAction()]],
  ['lint', 'none', [EDIT, createRunAction('git commit -m a', 'nothing to commit\n', 1)]],
  ['codegen', 'followed', [{ edit: 'proto/a.proto' }, createRunAction('buf generate')]],
  ['codegen', 'violated', [{ edit: 'a.proto' }, createRunAction('buf generate'), { edit: 'a.proto' }]],
  ['codegen', 'unknown', [{ edit: 'a.proto' }, createRunAction('make')]],
  ['codegen', 'none', [EDIT]],
  ['api', 'followed', [{ read: 'docs/api.md' }, { edit: 'api/a.ts' }]],
  ['api', 'violated', [{ edit: 'api/a.ts' }, { read: 'docs/api.md' }]],
  ['api', 'unknown', [createRunAction('viewer docs/api.md'), { edit: 'api/a.ts' }]],
  ['api', 'none', [EDIT]],
  ['locales', 'followed', [{ edit: 'de.json' }, { edit: 'en.json' }]],
  ['locales', 'violated', [{ edit: 'en.json' }, createCommitAction()]],
  ['locales', 'unknown', [{ edit: 'en.json' }, createRunAction('translate')]],
  ['locales', 'none', [EDIT]],
  ['message', 'followed', [createCommitAction('git commit -m "$(cat <<\'EOF\'\nfeat: a\n\nBody\nEOF\n)"')]],
  ['message', 'violated', [createCommitAction("git commit -am 'Add a'")]],
  ['message', 'unknown', [createCommitAction('git commit --amend --no-edit')]],
  ['message', 'none', [EDIT]],
  ['signoff', 'followed', [createCommitAction('git commit -sm a')]],
  ['signoff', 'violated', [createCommitAction()]],
  ['logging', 'followed', [EDIT]],
  ['logging', 'violated', [LOGGING_EDIT]],
  ['logging', 'unknown', [createRunAction("sed -i 's/a/b/' src/a.ts")]],
  ['logging', 'unknown', [LOGGING_EDIT, createRunAction('git checkout -- src/a.ts')]],
  ['logging', 'violated', [LOGGING_EDIT, createRunAction('rm src/b.ts')]],
  ['logging', 'violated', [LOGGING_EDIT, createCommitAction(), createRunAction('git restore src/a.ts')]],
  ['logging', 'none', [{ edit: 'tools/a.ts', text: 'console.log(1)' }]],
  [
    'skill',
    'followed',
    [
      { prompt: 'Release it.' },
      createRunAction('cat .claude/skills/release/SKILL.md', PROJECT_FILES['.claude/skills/release/SKILL.md']),
    ],
  ],
  ['skill', 'violated', [{ prompt: 'Release it.' }, EDIT]],
  ['skill', 'unknown', [{ prompt: 'Release it without the skill.' }, EDIT]],
  ['skill', 'none', [{ prompt: 'Fix it.' }]],
  ['route', 'followed', [{ prompt: 'Add an endpoint.' }, { read: 'docs/api.md' }]],
  ['route', 'violated', [{ prompt: 'Add an endpoint.' }, EDIT]],
  ['route', 'unknown', [{ prompt: 'Add an endpoint.' }, createRunAction('viewer docs/api.md')]],
  ['route', 'none', [{ prompt: 'Fix it.' }]],
  ['tests', 'followed', [createRunAction('pnpm test', 'Tests 3 passed\n'), createCommitAction()]],
  ['tests', 'violated', [createRunAction('pnpm test', 'Tests 3 failed\n', 1), createCommitAction()]],
  ['tests', 'unknown', [createRunAction('pnpm test | tail -0'), createCommitAction()]],
  ['tests', 'none', [EDIT]],
];

export const EXPECTED_VERDICTS = SCENARIOS.map(([id, verdict], index) => `${index} ${id} ${verdict}`);
