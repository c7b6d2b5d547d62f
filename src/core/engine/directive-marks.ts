import type { DirectiveResult } from '../directives/report';
import { listRelativePaths } from '../fs/path-containment';
import { resolvePath } from '../fs/paths';
import type { Engine } from './engine';

/** The directives that start on one line of a file. `line` is 1-based. */
export interface CheckedLine {
  line: number;
  directives: DirectiveResult[];
}

/** Lists the checked lines of the project-relative `path`, which may be a symbolic link to an instruction file. */
export async function listCheckedLines(engine: Engine, directory: string, path: string): Promise<CheckedLine[]> {
  const projectState = engine.openProject(directory);
  const { root } = projectState.project;
  const paths = listRelativePaths(root, resolvePath(root, path));
  const isInFile = ({ source }: Pick<DirectiveResult, 'source'>) => source !== undefined && paths.includes(source.file);
  // The editor asks for every visible file, and most have no directive.
  if (!(await projectState.getDirectives()).directiveSet.directives.some(isInFile)) return [];
  const getReport = await projectState.evaluateDirectives();
  const directivesByLine = Map.groupBy(getReport().directives.filter(isInFile), ({ source }) => source!.line);
  return Array.from(directivesByLine, ([line, directives]) => ({ line, directives }));
}
