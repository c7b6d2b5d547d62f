import { join, resolve } from 'node:path';
import { runGit } from './git';

/** Lists the files that can change git's configuration or its ignore rules for `root`, apart from each `.gitignore`. */
export function listGitConfigFiles(root: string, gitDirectory: string): string[] {
  const { HOME: home = '', XDG_CONFIG_HOME: configHome, GIT_CONFIG_GLOBAL: globalFile } = process.env;
  const configDirectory = join(configHome || join(home, '.config'), 'git');
  const origins = runGit(root, ['config', '--list', '-z', '--name-only', '--show-origin'])?.split('\0') ?? [];
  const excludesFile = runGit(root, ['config', '--path', 'core.excludesFile'])?.trim();
  return [
    ...origins.flatMap((origin) => /^file:(.+)/s.exec(origin)?.[1] ?? []),
    globalFile || join(home, '.gitconfig'),
    join(configDirectory, 'config'),
    excludesFile || join(configDirectory, 'ignore'),
    join(gitDirectory, 'info', 'exclude'),
  ].map((file) => resolve(root, file));
}
