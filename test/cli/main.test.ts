import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';

test.each([
  [['statsu'], /unknown command 'statsu'/],
  [['status', '--jsno'], /unknown option '--jsno'/],
  [['status', '--now', 'yesterday'], /--now takes an ISO time/],
  [['status', '--project', 'nowhere'], /nowhere is not a directory/],
])('an invalid invocation exits with code 2 and a one-line error: %j', (args, expectedError) => {
  const sandbox = new Sandbox();
  const { code, stdout, stderr } = sandbox.runCli(sandbox.home, args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).toMatch(expectedError);
  expect(stderr.trim().split('\n')).toHaveLength(1);
});
