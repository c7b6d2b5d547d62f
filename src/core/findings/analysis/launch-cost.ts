import type { DocSet } from '../../docs/doc-set';
import { readLoadedText } from '../../docs/loaded-text';
import type { ClientFileLoad, ClientLoading } from '../../docs/loading';
import { estimateTokens } from '../../text/tokens';

/** What one file adds to every session. */
export interface LaunchCost {
  path: string;
  /** Why the file is loaded, such as "imported by CLAUDE.md" or "skill description". */
  via: string;
  bytes: number;
  /** Whether `bytes` count towards the client's limit for all skill descriptions. */
  isSkillDescription?: boolean;
}

/** Returns undefined if no part of `load` is in every session. `file` is its absolute path. */
export function measureLaunchCost(load: ClientFileLoad, file: string): LaunchCost | undefined {
  const { kind, path, atLaunch, importedBy, names, description } = load;
  if (atLaunch)
    return { path, via: importedBy ? `imported by ${importedBy}` : kind, bytes: readLoadedText(file, load).bytes };
  if (!description) return undefined;
  const bytes = Buffer.byteLength(`${names?.[0]}: `) + description.bytes;
  return { path, via: `${kind} description`, bytes, isSkillDescription: kind === 'skill' };
}

/** Lists the loads that apply to the whole project. A file with two paths (a symbolic link) is loaded once. */
export function listRootLoads({ loads }: ClientLoading, { pages }: DocSet): ClientFileLoad[] {
  const rootLoads = loads.filter(({ scope }) => scope === '');
  const groups = Map.groupBy(rootLoads, ({ path, atLaunch }) => `${atLaunch} ${pages.get(path)!.realPath}`);
  return [...groups.values()].map(([load]) => load!);
}

export const measureLaunchCosts = (loads: ClientFileLoad[], { pages }: DocSet): LaunchCost[] =>
  loads.flatMap((load) => measureLaunchCost(load, pages.get(load.path)!.file) ?? []);

/** Returns the size of the skill descriptions in `costs`, and the fraction of them that the client lists. */
export function measureSkillListing({ rules }: ClientLoading, costs: LaunchCost[]) {
  const descriptionBytes = costs.reduce((sum, cost) => sum + (cost.isSkillDescription ? cost.bytes : 0), 0);
  const listedFraction = Math.min(1, (rules.skillListing?.maxTotalLength ?? Infinity) / descriptionBytes);
  const getTokens = ({ bytes, isSkillDescription }: LaunchCost) =>
    estimateTokens(isSkillDescription ? bytes * listedFraction : bytes);
  return { descriptionBytes, listedFraction, getTokens };
}
