import { formatPlural } from '../../text/format';
import { FixPlanner } from '../fixes/fix-plan';
import { createDirectoryScorer } from './finding-weights';
import type { FindingRule } from './rule';
import { listCoveredFindings } from './unrouted-directory';

/** Reports the pages that only a site's navigation lists, because agents do not load the navigation. */
export const checkUnroutedSites: FindingRule = (context, routing) => {
  if (!routing.entryPoint) return [];
  const scoreDirectory = createDirectoryScorer(context);
  const linkSource = routing.getEditableDoc(routing.entryPoint);
  return routing.siteSections.map((section) => {
    const { directory, pages, linkTargets } = section;
    const { weight, usageSuffix, isUsed } = scoreDirectory(directory, 2 + 2 * Math.log2(pages.length));
    const [pagesDescription, pronoun] =
      pages.length === 1
        ? [pages[0]!.path, 'it']
        : [`${formatPlural(pages.length, 'page')} in ${directory || '.'}/`, 'them'];
    const targetsDescription =
      linkTargets.length > 2 ? 'each part of the docs site' : linkTargets.map(({ path }) => path).join(' and ');
    return {
      rule: 'unreachable',
      path: directory || '.',
      message: `No instruction file leads to ${pagesDescription}; the site's menu lists ${pronoun}, but agents do not load that${usageSuffix}.`,
      weight,
      fix: linkSource && {
        title: `Link ${targetsDescription} from ${linkSource.path}`,
        buildPlan: () => new FixPlanner(routing, isUsed).linkSiteSection(section).buildPlan(),
      },
      coveredFindings: listCoveredFindings(pages),
    };
  });
};
