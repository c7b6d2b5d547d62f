// `npm run check:release [-- TAG]`: package.json, its lock file, the changelog and the tag must name one version.
// Without TAG, any version tag on the current commit is checked.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const readText = (file) => readFileSync(file, 'utf8');
const { version } = JSON.parse(readText('package.json'));
const listHeadTags = () => spawnSync('git', ['tag', '--points-at', 'HEAD', 'v*'], { encoding: 'utf8' }).stdout ?? '';
const tags = process.argv.length > 2 ? process.argv.slice(2) : listHeadTags().split('\n').filter(Boolean);

const sections = readText('CHANGELOG.md')
  .split(/^## +/m)
  .slice(1)
  .map((section) => /^\[?v?(?<name>[^\s\]]*).*(?<notes>[^]*)/.exec(section).groups);
const isUnreleased = ({ name }) => /^unreleased$/i.test(name);
const newestRelease = sections.find((section) => !isUnreleased(section));
const lockFileVersion = JSON.parse(readText('package-lock.json')).version;

const problems = [
  ...tags.map((tag) => tag !== `v${version}` && `the tag is ${tag}`),
  lockFileVersion !== version && `package-lock.json says ${lockFileVersion}`,
  newestRelease?.name !== version && `the newest version in CHANGELOG.md is ${newestRelease?.name ?? 'missing'}`,
  newestRelease?.notes.trim() === '' && `CHANGELOG.md says nothing about ${newestRelease.name}`,
  tags.length > 0 &&
    sections.some((section) => isUnreleased(section) && section.notes.trim()) &&
    'CHANGELOG.md has unreleased changes',
].filter(Boolean);

for (const problem of problems) console.error(`package.json is at ${version}, but ${problem}.`);
if (problems.length > 0) process.exitCode = 1;
else console.log(`${['package.json', 'its lock file', ...tags].join(', ')} and the changelog agree on ${version}.`);
