import type { Engine } from '../../core/engine/engine';
import { listNestedRepositories } from '../../core/engine/workspace';
import { formatPlural } from '../../core/text/format';
import { printWarning } from './terminal';

/** For a `directory` that contains repositories but no docs of its own, says how to select one of them. */
export async function getRepositoryHint(engine: Engine, directory: string): Promise<string | undefined> {
  const roots = listNestedRepositories(engine, directory);
  if (roots.length === 0 || (await engine.openProject(directory).getDocs()).docs.size > 0) return undefined;
  const countText = formatPlural(roots.length, 'repository', 'repositories');
  return `This directory has no docs of its own, but holds ${countText}. Choose one, as with --project "${roots[0]}".`;
}

export async function printRepositoryHint(engine: Engine, directory: string): Promise<void> {
  const hint = await getRepositoryHint(engine, directory);
  if (hint) printWarning(hint);
}
