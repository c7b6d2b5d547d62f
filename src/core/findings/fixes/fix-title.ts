import { formatList } from '../../text/format';
import type { FixPlan } from './fix-plan';

export function listEditedPaths({
  newFiles,
  links,
  relink,
  readInstruction,
  replacements,
  rewrites,
}: FixPlan): string[] {
  const changedPaths = [...links.keys(), ...(readInstruction?.sourcePaths ?? [])].filter((path) => !newFiles.has(path));
  return [
    ...new Set([
      ...(relink?.linksByFile.keys() ?? []),
      ...changedPaths,
      ...(replacements?.keys() ?? []),
      ...(rewrites?.keys() ?? []),
      ...newFiles.keys(),
    ]),
  ];
}

/** Extends `title` so that it names every file that `plan` changes. */
export function completeFixTitle(title: string, plan: FixPlan): string {
  const paddedTitle = ` ${title.replaceAll(', ', ' ')} `;
  const otherPaths = listEditedPaths(plan).filter((path) => !paddedTitle.includes(` ${path} `));
  return otherPaths.length > 0 ? `${title}, and edit ${formatList(otherPaths)}` : title;
}
