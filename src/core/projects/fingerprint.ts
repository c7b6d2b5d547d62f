import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readText, tryStat } from '../fs/files';
import { getBlobIds } from '../git/blobs';
import { runGit } from '../git/git';
import type { Project, ProjectFingerprint } from '../model/project';

const MAX_COMMIT_COUNT = 30;
const BLOB_SAMPLE_SIZE = 64;
/** The share of identical files above which repositories without a common commit or remote are the same project. */
const MIN_SIMILARITY = 0.9;
/** Replaces `MIN_SIMILARITY` if the history was rewritten in the same directory, or the project was published. */
const MIN_CORROBORATED_SIMILARITY = 0.5;

export function getDirectoryId(directory: string): string {
  const stats = tryStat(directory);
  return `${stats?.ino}:${stats?.birthtimeMs}`;
}

/** Changes with each commit, checkout and remote, and when the directory is replaced. Starts no process. */
export function getFingerprintVersion({ mainRoot, gitDirectory }: Project): string {
  const files = gitDirectory ? ['description', 'config', 'logs/HEAD'].map((name) => join(gitDirectory, name)) : [];
  return [getDirectoryId(mainRoot), ...files.map((file) => tryStat(file)?.mtimeMs)].join();
}

/** Reads the part of the fingerprint that needs no git process. */
export function readBasicFingerprint({ mainRoot, gitDirectory }: Project): ProjectFingerprint {
  const fingerprint = { rootId: getDirectoryId(mainRoot), commits: [], remotes: [], blobs: [], recordedAt: Date.now() };
  if (!gitDirectory) return fingerprint;
  const findValues = (name: string, pattern: RegExp) => {
    const file = join(gitDirectory, name);
    return Array.from(((tryStat(file)?.isFile() && readText(file)) || '').matchAll(pattern), ([, value]) => value!);
  };
  const initializedAt = tryStat(join(gitDirectory, 'description'))?.mtimeMs;
  return {
    ...fingerprint,
    gitId: `${initializedAt}:${getDirectoryId(gitDirectory)}`,
    initializedAt,
    commits: [...new Set(findValues('logs/HEAD', /^\w+ (?!0+ )([\da-f]+) /gm).reverse())].slice(0, MAX_COMMIT_COUNT),
    remotes: findValues('config', /^\[remote [^[]*?^\s*url *= *(.+)/gm).map(hashRemoteUrl),
  };
}

export function computeFingerprint(project: Project): ProjectFingerprint {
  const version = getFingerprintVersion(project);
  const fingerprint = readBasicFingerprint(project);
  if (!project.gitDirectory) return { ...fingerprint, version };
  const queryGit = (args: string[], pattern: RegExp): string[] => runGit(project.root, args)?.match(pattern) ?? [];
  const commits = queryGit(['rev-list', `--max-count=${MAX_COMMIT_COUNT}`, 'HEAD', '--'], /\w+/g);
  const blobs = queryGit(['ls-files', '--stage'], /(?<=^\d{6} )\w{12}/gm);
  return {
    ...fingerprint,
    commits: [...new Set([...commits, ...fingerprint.commits])],
    blobs: [...new Set(blobs)].sort().slice(0, BLOB_SAMPLE_SIZE),
    version,
  };
}

/** Returns whether `previous` describes `project`, which has the fingerprint `current` and the same path. */
export function isSameProject(previous: ProjectFingerprint, current: ProjectFingerprint, project: Project): boolean {
  const isSameRoot = previous.rootId === current.rootId;
  if (!previous.gitId) return isSameRoot || !current.gitId;
  const hasNoEvidence = previous.blobs.length === 0 || current.commits.length === 0;
  return (isSameRoot && hasNoEvidence) || isSameRepository(previous, current, project);
}

/** Returns whether `project`, whose fingerprint is `current`, is the repository `previous` or a clone or rewrite of it. */
export function isSameRepository(previous: ProjectFingerprint, current: ProjectFingerprint, project: Project): boolean {
  if (!previous.gitId || !current.gitId) return false;
  const hasCommonValue = (field: 'commits' | 'remotes') => previous[field].some((id) => current[field].includes(id));
  if (previous.gitId === current.gitId || hasCommonValue('commits') || hasCommonValue('remotes')) return true;
  const isCorroborated =
    previous.rootId === current.rootId || (previous.remotes.length === 0 && current.remotes.length > 0);
  return (
    estimateSimilarity(previous.blobs, current.blobs) >
      (isCorroborated ? MIN_CORROBORATED_SIMILARITY : MIN_SIMILARITY) ||
    getBlobIds(project.root, previous.commits).some(Boolean)
  );
}

/** Returns whether both fingerprints were taken from the same directory on disk, at any path. */
export function isSameDirectory(previous: ProjectFingerprint, current: ProjectFingerprint): boolean {
  // Without a creation time, an id is only an inode, which the file system reuses.
  if (previous.gitId) return previous.gitId === current.gitId && !previous.gitId.endsWith(':0');
  return previous.rootId === current.rootId && !previous.rootId.endsWith(':0');
}

/** Returns whether `current` is a copy of the repository `previous` with its latest commit and its file times. */
export function isExactCopy(previous: ProjectFingerprint, current: ProjectFingerprint): boolean {
  return (
    previous.initializedAt !== undefined &&
    Math.abs(previous.initializedAt - (current.initializedAt ?? 0)) < 1 &&
    current.commits.includes(previous.commits[0] ?? '')
  );
}

/** Estimates the Jaccard index of two sets from their lowest values. */
function estimateSimilarity(a: string[], b: string[]): number {
  const sample = [...new Set([...a, ...b])].sort().slice(0, BLOB_SAMPLE_SIZE);
  return sample.filter((id) => a.includes(id) && b.includes(id)).length / (sample.length || 1);
}

/** `git@host:team/app.git` and `https://token@host/team/app` have the same hash. */
function hashRemoteUrl(url: string): string {
  const location = url
    .trim()
    .toLowerCase()
    .replace(/^\w[\w+]*:\/\/|(\.git)?\/*$/g, '')
    .replace(/^[^/]*@/, '')
    .replace(/:(\d+\/)?/, '/');
  return hash('sha256', location).slice(0, 16);
}
