import { expect, test } from 'vitest';
import { getStatus } from '../../src/core/engine/status';
import { createDocBadge } from '../../src/extension/shared/badge-content';
import { Sandbox } from '../support/sandbox';
import { TriggerTreeHistoryBuilder } from '../support/trigger-tree-history';

const NOW = '2027-03-05T00:00:00Z';
const [READ_SKILL, UNREAD_SKILL] = ['deploy', 'review'].map((name) => `.claude/skills/${name}/SKILL.md`);

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'docs/old.md': '# Old\n',
  [READ_SKILL]: '---\nname: deploy\ndescription: Deploys\n---\n',
  [UNREAD_SKILL]: '---\nname: review\ndescription: Reviews\n---\n',
});
// One read 32 days before `NOW` has a heat of 0.48.
sandbox.writeFiles(root, new TriggerTreeHistoryBuilder('2027-02-01').addTask('docs/old.md', READ_SKILL).files);

async function getTooltip(path: string) {
  const status = await getStatus(sandbox.createEngine(NOW), root);
  return createDocBadge(
    status.docs.find((doc) => doc.path === path)!,
    status,
  )!.tooltip;
}

test('the heat of a cold doc is displayed below the threshold of 0.5', async () => {
  expect(await getTooltip('docs/old.md')).toMatch(/^Cold: .*\nHeat 0\.4, 1 read/);
});

test('only a skill that has no read is described as loaded without reading', async () => {
  expect(await getTooltip(UNREAD_SKILL)).toMatch(/^Loaded without reading: /);
  expect(await getTooltip(READ_SKILL)).toMatch(/^Also loaded automatically: .*\nHeat 0\.4, 1 read/);
  expect(sandbox.runCli(root, ['status', '--now', NOW]).stdout).toMatch(/1× +also loaded automatically/);
});
