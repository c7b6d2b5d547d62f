import { posix } from 'node:path';
import { getParentDirectory } from '../../fs/paths';
import { formatPathSample } from '../../text/format';
import { createReplacementFix } from '../fixes/fix-plan';
import { listExaminedDocs } from '../references/examined-docs';
import { findPathMoves, type PathMove } from '../references/moved-paths';
import { findMovedDirectories } from '../references/link-causes';
import { findStalePaths } from '../references/stale-paths';
import { getMentionLine } from '../references/text-blocks';
import type { StalePath } from '../references/unresolved-paths';
import { computeExposure } from './exposure';
import type { FindingRule, Fix, RuleResult } from './rule';

/** Rule `stale-path`: a doc that agents meet presents a file or directory as existing, and it does not exist. */
export const checkStalePaths: FindingRule = (context) => {
  const stalePaths = findStalePaths(listExaminedDocs(context), context.docSet);
  const moves = findPathMoves(stalePaths, context.docSet);
  const fixes = new Map<StalePath, Fix>();
  // One fix corrects all the paths in a doc that one move of a directory made stale.
  for (const group of Map.groupBy(moves, ([{ doc }, move]) => `${doc.path}\0${getMoveKey(move)}`).values()) {
    const fix = createMoveFix(group);
    for (const [stalePath] of group) fixes.set(stalePath, fix);
  }
  return stalePaths.map((stalePath) => {
    const { path } = stalePath.doc;
    const { text } = stalePath.mention;
    const line = getMentionLine(stalePath.mention);
    const move = moves.get(stalePath);
    const { weight, usageSuffix } = computeExposure(context, path, line);
    return {
      rule: 'stale-path',
      path,
      line,
      subject: text,
      target: text,
      message: `${path} names ${text}, which does not exist${move ? `, but ${move.to} does` : ''}${usageSuffix}.`,
      weight,
      fix: fixes.get(stalePath),
      advice: move ? undefined : `Correct or remove ${text} in ${path}`,
      cause: stalePath.isInOutdatedDoc
        ? { key: path, formatMessage: describeOutdatedDoc, advice: `Update the paths in ${path}` }
        : undefined,
    };
  });
};

const getMoveKey = ({ from, to }: PathMove) => findMovedDirectories(from, to)?.join('\0') ?? from;

function createMoveFix(moves: [StalePath, PathMove][]): Fix {
  const { path } = moves[0]![0].doc;
  const newTexts = new Map(
    moves.map(([stalePath, move]) => [stalePath.mention.text, formatMovedPath(stalePath, move)]),
  );
  const targetPaths = [...new Set(moves.map(([, { to }]) => to))];
  return createReplacementFix(
    `Point the ${targetPaths.length > 1 ? 'paths' : 'path'} in ${path} at ${formatPathSample(targetPaths)}`,
    path,
    Array.from(newTexts, ([oldText, newText]) => ({ kind: 'path', oldText, newText })),
  );
}

const describeOutdatedDoc = (results: RuleResult[]) =>
  `Most of the paths in ${results[0]!.path} do not exist: ${formatPathSample(results.map(({ target }) => target!))}.`;

/** Keeps the path relative to the same directory, and keeps its leading `./` and trailing slash. */
function formatMovedPath({ doc, mention: { text } }: StalePath, { from, to }: PathMove): string {
  const suffix = posix.normalize(text).replace(/\/$/, '');
  const base = text.startsWith('../') ? getParentDirectory(doc.path) : from.slice(0, -suffix.length);
  const relativePath = posix.relative(`/${base}`, `/${to}`);
  const path = relativePath.startsWith('../') && !text.startsWith('.') ? to : relativePath;
  return (text.startsWith('./') && !path.startsWith('../') ? './' : '') + path + (text.endsWith('/') ? '/' : '');
}
