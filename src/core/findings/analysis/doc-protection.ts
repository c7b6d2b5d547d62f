import { collectFromClients } from '../../clients/definitions';
import type { Doc } from '../../docs/doc-set';
import type { AnalysisContext } from './analysis-context';

const RULE_DIRECTORIES = collectFromClients(({ instructions }) => instructions.scopedRules?.directory);
const MIN_PROTECTED_INBOUND_LINK_COUNT = 3;

/**
 * Whether `path` is a template, which is not expected to be read or linked. A leading underscore marks a template,
 * except in `_index.md`. So does a suffix as in `README.src.md`, the source of a generated doc.
 */
export function isTemplate(path: string): boolean {
  return /(^|\/)(_(?!index\.)[^/]*|_?templates?\/[^/]+|([^/]*[-_.])?template\.\w+|[^/]+\.(src|in|tmpl|tpl|example|sample)\.\w+)$/i.test(
    path,
  );
}

/**
 * Maps each protected doc's path to the reason for retaining it even if it is rarely read. Each reason is a phrase that
 * follows "it".
 */
export function getProtectionReasons({
  docSet,
  settings,
}: Pick<AnalysisContext, 'docSet' | 'settings'>): Map<string, string> {
  const criticalPaths = settings.criticalPattern?.filterPaths([...docSet.docs.keys()]);
  const getProtectionReason = ({ path, realPath, loading, linkedFrom, isMarkedCritical }: Doc) => {
    if (loading === 'launch') return 'is always loaded';
    if (realPath !== path) return `is a symbolic link to ${realPath}`;
    if (criticalPaths?.has(path)) return 'matches TT_CRITICAL_GLOB';
    if (isMarkedCritical) return 'is marked critical';
    if (RULE_DIRECTORIES.some((directory) => `/${path}`.includes(`/${directory}/`))) return 'is a rule';
    if (/(^|\/)security\//i.test(path)) return 'is in a security folder';
    if (isTemplate(path)) return 'is a template';
    return linkedFrom.length >= MIN_PROTECTED_INBOUND_LINK_COUNT
      ? `is linked from ${linkedFrom.length} docs`
      : undefined;
  };
  const reasons = new Map<string, string>();
  for (const doc of docSet.docs.values()) {
    const reason = getProtectionReason(doc);
    if (reason) reasons.set(doc.path, reason);
  }
  return reasons;
}
