import { getClientDisplayName } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import { getFileStem } from '../../docs/reference-resolver';
import { getParentDirectory } from '../../fs/paths';
import { formatCount, formatList, formatPathSample, formatPlural } from '../../text/format';
import { compareStatements, hasOwnClientStatement, mentionsClient } from '../analysis/statements';
import { isInInstalledSkill } from '../references/installed-skills';
import type { RuleResult } from './rule';

/** A client's skills mirror another's if it has this many of them, and this fraction. */
const MIN_MIRRORED_COUNT = 3;
const MIN_MIRRORED_FRACTION = 2 / 3;

interface ClientSkills {
  client: string;
  docsByName: Map<string, Doc>;
}

/** Finds the skills that are missing from a client's mirror of another client's skills, or whose copies differ. */
export function findSkillDrift(docSet: DocSet): Omit<RuleResult, 'rule'>[] {
  const { clients, pages } = docSet;
  const skillSets = [...clients].flatMap(([client, { isInUse, loads, ignoredFiles }]): ClientSkills[] => {
    const skills = [...loads, ...ignoredFiles].filter(({ kind, scope }) => isInUse && kind === 'skill' && scope === '');
    const docsByName = new Map(skills.map(({ path }) => [path.split('/').at(-2)!, pages.get(path)!]));
    return docsByName.size > 0 ? [{ client, docsByName }] : [];
  });
  const results = skillSets.flatMap((source, sourceIndex) =>
    skillSets.flatMap((target, targetIndex) => [
      ...findMissingSkills(source, target, docSet),
      ...(sourceIndex < targetIndex ? findDivergedSkills(source, target) : []),
    ]),
  );
  return [...Map.groupBy(results, ({ subject }) => subject).values()].map(([result]) => ({ ...result!, weight: 15 }));
}

/** Whether `client` gets the skill `name` in another form: as a command or flat file, or through its instructions. */
function hasSubstitute(name: string, { client, docsByName }: ClientSkills, { clients, pages }: DocSet): boolean {
  return (
    docsByName.values().some(({ path }) => pages.has(`${getParentDirectory(getParentDirectory(path))}/${name}.md`)) ||
    clients
      .get(client)!
      .loads.some(({ path, atLaunch }) =>
        atLaunch ? pages.get(path)!.readText().includes(`/${name}/`) : getFileStem(path) === name,
      )
  );
}

function findMissingSkills(source: ClientSkills, target: ClientSkills, docSet: DocSet) {
  // An installer mirrors its skills to the clients that it was asked to, which says nothing about the others.
  const skills = [...source.docsByName].filter(
    ([name, { realPath }]) => !mentionsClient(name) && !isInInstalledSkill(realPath, docSet),
  );
  const targetRealPaths = new Set(target.docsByName.values().map(({ realPath }) => realPath));
  const missingSkills = skills.filter(
    ([name, { realPath }]) => !target.docsByName.has(name) && !targetRealPaths.has(realPath),
  );
  // Two clients that read the same directory do not show that someone maintains a mirror.
  const mirroredCount = skills.filter(
    ([name, { path }]) => (target.docsByName.get(name)?.path ?? path) !== path,
  ).length;
  if (mirroredCount < Math.max(MIN_MIRRORED_COUNT, MIN_MIRRORED_FRACTION * skills.length)) return [];
  const summary = `${getClientDisplayName(target.client)} has ${formatCount(mirroredCount)} of the ${formatPlural(skills.length, 'skill')} of ${getClientDisplayName(source.client)}`;
  const formatMessage = (results: { path: string }[]) =>
    `${summary}, but not ${formatPathSample(results.map(({ path }) => path))}.`;
  return missingSkills
    .filter(([name]) => !hasSubstitute(name, target, docSet))
    .map(([name, { path }]) => ({
      path,
      subject: name,
      message: formatMessage([{ path }]),
      cause: { key: summary, formatMessage },
    }));
}

function findDivergedSkills(source: ClientSkills, target: ClientSkills) {
  const pairs = [...source.docsByName].flatMap(([name, doc]) => {
    const otherDoc = target.docsByName.get(name);
    return otherDoc && otherDoc.realPath !== doc.realPath && !mentionsClient(name) ? [{ name, doc, otherDoc }] : [];
  });
  const results = pairs.flatMap(({ name, doc, otherDoc }) => {
    const [comparison, otherComparison] = [compareStatements(doc, [otherDoc]), compareStatements(otherDoc, [doc])];
    const isLonger = comparison.missing.length >= otherComparison.missing.length;
    const [{ shared, missing }, { path }] = isLonger ? [comparison, doc] : [otherComparison, otherDoc];
    if (missing.length === 0 || shared.length < missing.length) return [];
    const copies = formatList([
      `${doc.path} for ${getClientDisplayName(source.client)}`,
      `${otherDoc.path} for ${getClientDisplayName(target.client)}`,
    ]);
    return {
      path,
      subject: name,
      line: missing[0]!.line,
      message: `The copies ${copies} differ in ${formatPlural(missing.length, 'line')}.`,
    };
  });
  const isAdaptedToClients =
    results.length > Math.ceil(pairs.length / 3) ||
    pairs.some(({ doc, otherDoc }) => hasOwnClientStatement(doc, otherDoc) || hasOwnClientStatement(otherDoc, doc));
  return isAdaptedToClients ? [] : results;
}
