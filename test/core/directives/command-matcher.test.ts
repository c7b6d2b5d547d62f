import { expect, test } from 'vitest';
import { parseCommandPattern } from '../../../src/core/directives/matching/command-form';
import { matchAvoidedCommand, parseInvocation } from '../../../src/core/directives/matching/command-matcher';

test.each([
  ['git checkout --', 'git checkout -b topic', 'none'],
  ['git checkout -- <file>', 'git checkout main', 'none'],
  ['git checkout --', 'git checkout -q HEAD -- a.json', 'certain'],
  ['git stash', 'git stash list', 'possible'],
  ['git stash', 'git stash push -u', 'certain'],
  ['git stash', 'git stash', 'certain'],
  ['git config', 'git config --get user.name', 'possible'],
  ['git config', 'git config user.name a', 'certain'],
  ['git tag', 'git tag -l v1', 'possible'],
  ['git tag', 'git tag v1', 'certain'],
  ['git add -A', 'git add -A src/a.ts', 'possible'],
  ['git add -A', 'git add --all .', 'certain'],
  ['git clean', 'git clean -nd', 'none'],
  ['go test -v', 'go test -cover', 'none'],
  ['go test -race', 'go test -race ./...', 'certain'],
  ['rails', 'bin/rails test', 'possible'],
  ['python', '.venv/bin/python a.py', 'possible'],
  ['python', '/usr/bin/python a.py', 'certain'],
  ['/usr/bin/python', 'python a.py', 'possible'],
  ['./scripts/deploy.sh', '/srv/shop/scripts/deploy.sh', 'certain'],
  ['./scripts/deploy.sh', 'staging/deploy.sh', 'possible'],
])('matches the forbidden `%s` against `%s` as %s', (pattern, command, expectedLevel) => {
  expect(matchAvoidedCommand(parseCommandPattern(pattern), parseInvocation(command.split(' ')))).toBe(expectedLevel);
});
