import { unescape } from 'node:querystring';
import { runGit } from '../git/git';

/** Captures the host, the repository, the revision and the path in the web URL of a file or directory. */
const FILE_URL_PATTERN = /^https?:\/\/(?:www\.)?([^/]+)\/(.+?)\/(?:-\/)?(?:blob|tree)\/([^/]+)\/([^#?]+)/;
const REMOTE_URL_PATTERN = /^\S+ (?:[\w+]+:\/\/)?(?:[^@/\n]+@)?([^:/\n]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/gm;
/** A link to a commit or a version tag refers to a past version of the file. */
const PINNED_REVISION_PATTERN = /^([\da-f]{7,}|v?\d+\.\d.*)$/;

export const isRepositoryFileUrl = (url: string): boolean => FILE_URL_PATTERN.test(url);

/** Returns a function that maps a URL on one of the repository's remotes to a project path. Runs git on first use. */
export function createRepositoryUrlResolver(root: string): (url: string) => string | undefined {
  let remotes: string[] | undefined;
  const listRemotes = () => {
    const output = runGit(root, ['config', '--local', '--get-regexp', String.raw`^remote\..*\.url$`]) ?? '';
    return Array.from(output.matchAll(REMOTE_URL_PATTERN), ([, host, name]) => `${host}/${name}`.toLowerCase());
  };
  return (url) => {
    const [, host, name, revision = '', path] = FILE_URL_PATTERN.exec(url) ?? [];
    if (!path || PINNED_REVISION_PATTERN.test(revision)) return undefined;
    return (remotes ??= listRemotes()).includes(`${host}/${name}`.toLowerCase()) ? unescape(path) : undefined;
  };
}
