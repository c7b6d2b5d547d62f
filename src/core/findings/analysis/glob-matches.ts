import type { DocSet } from '../../docs/doc-set';
import type { ClientFileLoad } from '../../docs/loading';
import { compileRuleGlob } from '../../docs/rule-globs';

/** Whether `glob`, in a rule with this `role`, matches a file. Undefined if it cannot be evaluated. */
export function hasGlobMatch(
  glob: string,
  role: Pick<ClientFileLoad, 'client' | 'scope'>,
  { files }: Pick<DocSet, 'files'>,
): boolean | undefined {
  const ruleGlob = compileRuleGlob(glob, role);
  if (!ruleGlob) return undefined;
  // Only the text before the first special character is certain to be a prefix of every match.
  const prefix = ruleGlob.directory.replace(/\\.*/s, '');
  return files.some((path) => path.startsWith(prefix) && ruleGlob.matches(path));
}
