import { rmSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { reportMetric, timeCli } from './measure';
import { formatDirectives } from './workloads/directives';
import { writeRecordedCopies } from './workloads/recorded';

afterEach(() => Sandbox.removeAll());

test.each(['claude-2.1.358', 'codex-0.177.4'])('a first import of logs from %s with 50 directives', (client) => {
  const sandbox = new Sandbox();
  const root = writeRecordedCopies(sandbox, client, 200);
  const timeFirstImport = (directiveCount: number) => {
    sandbox.writeFiles(root, { '.claude/rules/all.md': formatDirectives(directiveCount) });
    const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
    return timeCli(sandbox, root, ['status', '--json'], { beforeRun }).ms;
  };
  const baselineMs = timeFirstImport(0);
  reportMetric(`first status with 50 directives against none, ${client}`, timeFirstImport(50) / baselineMs, '×', {
    max: 1.15,
  });
  expect(sandbox.runCliJson(root, ['directives']).directives).toHaveLength(50);
});
