import type { Directive } from '../model/directive';
import { formatAlternatives } from '../text/format';
import { SOURCE_GLOBS, TEST_GLOBS } from './extraction/globs';
import { partitionGlobs } from './matching/path-matcher';

const PUBLISH_PHRASES = { commit: 'a commit', push: 'a push', 'pull-request': 'opening a pull request' };

const formatList = (items: string[]) => formatAlternatives(items.map((item) => `\`${item}\``));
const formatRequiredCommands = ({ commands, pattern }: { commands: string[]; pattern?: string }) =>
  commands.length > 0 ? formatList(commands) : `a command that matches \`${pattern}\``;

/** The built-in globs list every file extension, so they are described by name. */
const NAME_BY_GLOBS = new Map([
  [SOURCE_GLOBS.join(), 'a source file'],
  [TEST_GLOBS.join(), 'a test file'],
]);

function formatGlobs(globs: string[]): string {
  const { includedGlobs, excludedGlobs } = partitionGlobs(globs);
  const includedText = NAME_BY_GLOBS.get(includedGlobs.join()) ?? formatList(includedGlobs);
  return includedText + (excludedGlobs.length > 0 ? `, except ${formatList(excludedGlobs)}` : '');
}

/** Says in one sentence what is checked. Commands, paths and patterns are in backticks. */
export function describeDirective(directive: Directive): string {
  const { scopeDirectory, scopeGlobs } = directive;
  const scope = scopeGlobs ?? (scopeDirectory ? [`${scopeDirectory}/`] : undefined);
  return `${describeCheck(directive)}${scope ? `, when working on ${formatList(scope)}` : ''}.`;
}

function describeCheck(directive: Directive): string {
  switch (directive.type) {
    case 'command_avoided':
      return `Do not run ${formatList(directive.commands)}${directive.isExact ? ' without arguments' : ''}${directive.branches ? ` on ${formatList(directive.branches)}` : ''}`;
    case 'path_avoided':
      return `Do not edit ${formatGlobs(directive.globs)}`;
    case 'command_before_commit':
      return `Run ${formatRequiredCommands(directive)} between the last edit${directive.globs ? ` of ${formatGlobs(directive.globs)}` : ''} and ${PUBLISH_PHRASES[directive.before ?? 'commit']}`;
    case 'command_after_edit':
      return `Run ${formatRequiredCommands(directive)} after editing ${formatGlobs(directive.globs)}`;
    case 'doc_before_edit':
      return `Read \`${directive.doc}\` before editing ${formatGlobs(directive.globs)}`;
    case 'edited_together':
      return `Edit ${formatGlobs(directive.companionGlobs)} together with ${formatGlobs(directive.globs)}`;
    case 'commit_message':
      return `A commit message must ${directive.isForbidden ? 'not ' : ''}match \`${directive.pattern}\``;
    case 'text_avoided':
      return `Do not add text that matches \`${directive.pattern}\` to ${formatGlobs(directive.globs)}`;
    case 'skill_used':
      return `Use the skill ${formatList(directive.skills)} when a prompt mentions ${formatList(directive.topics)}`;
    case 'route_followed':
      return `Read ${formatList(directive.paths)} when a prompt mentions ${formatList(directive.topics)}`;
    case 'tests_before_commit':
      return 'Get a passing test run before a commit';
  }
}
