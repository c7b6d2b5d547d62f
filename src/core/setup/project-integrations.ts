import type { AppPaths } from '../config/app-paths';
import { CONFIG_PATH } from '../config/project-settings';
import { resolveContainedPath } from '../fs/path-containment';
import { findIgnoredPaths } from '../git/git';
import type { Project } from '../model/project';
import { containsHomeDirectory } from '../projects/project';
import { TRIGGER_TREE_DIRECTORY } from '../storage/trigger-tree-files';
import { detectLineEnding } from '../text/line-ending';
import type { ConfigIntegration } from './config-integration';
import { appendBlock, removeBlock } from './text-blocks';

const IGNORE_RULE = `# Dogear: the local history of what agents read\n${TRIGGER_TREE_DIRECTORY}/history*.jsonl`;

/** Every line is a comment, so that later changes to a default also apply to this project. */
const CONFIG_TEMPLATE = String.raw`# Dogear's settings for this project. This file is parsed, never run.
# Each value below is an example, not the default. Remove the # before a line to use it.

# Which files are docs (a regex). Default: all Markdown but changelogs, licences, templates and vendored files.
# TT_WATCH_REGEX='^(docs|handbook)/.*\.mdx?$'

# Markdown that is not for agents (globs, with commas between).
# TT_SCOPE_IGNORE='blog/*,website/*'

# Which search targets count as a search for docs (a regex). Default: docs, and folders that hold mostly docs.
# TT_SCAN_REGEX='^(docs|handbook)(/|$)'

# More docs that are in context from the start (a regex).
# TT_ALWAYS_LOADED_REGEX='^prompts/system\.md$'

# Docs that matter even if they are rarely read (globs, with commas between).
# TT_CRITICAL_GLOB='docs/runbooks/*'

# How a task is labelled: off, hash or truncate. The most private of this and the user's own setting wins.
# TT_LOG_PROMPTS='off'

# The size in bytes at which history.jsonl is archived.
# TT_ROTATE_BYTES='1000000'

# Compare the docs read in sessions that made a commit with those read in the others.
# TT_EXPERIMENTAL_OUTCOMES='on'
`;

/** Whether git ignores the current trigger-tree history file and its archives, whether or not they exist. */
export function isHistoryIgnored({ root }: Project): boolean {
  const paths = ['history.jsonl', 'history-20000101-000000.jsonl'].map((name) => `${TRIGGER_TREE_DIRECTORY}/${name}`);
  return findIgnoredPaths(root, paths, { includeTracked: true })?.size === paths.length;
}

export function createProjectIntegrations(project: Project, appPaths: AppPaths): ConfigIntegration[] {
  const formatIgnoreRule = (text: string) => IGNORE_RULE.replace('\n', detectLineEnding(text));
  return [
    {
      name: 'ignore',
      title: 'Git ignore rule',
      purpose: 'Keeps notes and ingested events out of commits.',
      getFilePath: () => resolveContainedPath(project.root, '.gitignore'),
      inspect(text = '') {
        if (text.includes(formatIgnoreRule(text))) return { state: 'present' };
        if (!project.gitDirectory) return { state: 'unmanaged', note: 'this is not a git repository' };
        return isHistoryIgnored(project)
          ? { state: 'unmanaged', note: 'git already ignores the history' }
          : { state: 'absent' };
      },
      add: (text) => ({ text: appendBlock(text, IGNORE_RULE), entry: IGNORE_RULE }),
      remove(text) {
        const start = text.indexOf(formatIgnoreRule(text));
        return { text: removeBlock(text, start, start + formatIgnoreRule(text).length), entry: IGNORE_RULE };
      },
    },
    {
      name: 'config',
      title: 'Project settings',
      purpose: 'Explains each setting, and sets none.',
      getFilePath: () => resolveContainedPath(project.root, CONFIG_PATH),
      inspect(text) {
        // In the home directory, this file is the user's configuration, which applies to every project.
        if (containsHomeDirectory(project, appPaths))
          return { state: 'unmanaged', note: 'this folder is not a project' };
        if (text === undefined) return { state: 'absent' };
        const isUnmodifiedTemplate = text.replaceAll('\r\n', '\n') === CONFIG_TEMPLATE;
        return isUnmodifiedTemplate
          ? { state: 'present' }
          : { state: 'unmanaged', note: 'the file holds your own text' };
      },
      add: () => ({ text: CONFIG_TEMPLATE, entry: CONFIG_TEMPLATE.trim() }),
      remove: () => ({ text: undefined, entry: CONFIG_TEMPLATE.trim() }),
    },
  ];
}
