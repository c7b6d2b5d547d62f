import { createHash } from 'node:crypto';
import { collectFromClients } from '../../clients/definitions';
import { parseClientMetadata } from '../../docs/client-metadata';
import { parseMarkdown, type ParsedMarkdown } from '../../docs/markdown';
import type { Directive, DirectiveCheck, ExtractedDirectives } from '../../model/directive';
import { getOrAdd } from '../../util/collections';
import { resolvePath } from './globs';
import { parseStatement } from './sentences';
import { listStatements } from './statements';

const RULE_PATTERN =
  /\b(?:must|never|always|should|do not|don't|avoid|forbidden)\b|(?:^|[:,] )(?:use|prefer|keep|run|ensure|make sure|follow|write|add|update|read|no|only) /i;
const CLIENT_FILE_PATTERNS = collectFromClients(({ instructions: { pathPatterns } }) =>
  [pathPatterns.instructions, pathPatterns.rule].flatMap((pattern) =>
    pattern ? new RegExp(`^(?:${pattern.source})$`, pattern.flags) : [],
  ),
);

/**
 * Extracts the checkable instructions from `text`, the content of the instruction file at the project-relative `path`.
 * A clause yields a directive only if the grammar accounts for all of its words. A check that several lines state
 * yields a directive for each, whose ids differ by a suffix.
 */
export function extractDirectives(text: string, path: string): ExtractedDirectives {
  const markdown = parseMarkdown(text.replace(/^\uFEFF/, '').replace(/[\u00A0\u202F]/g, ' '));
  const scopeDirectory = getScopeDirectory(path);
  const scopeGlobs = getScopeGlobs(markdown, scopeDirectory);
  const scope = { ...(scopeDirectory && { scopeDirectory }), ...(scopeGlobs.length > 0 && { scopeGlobs }) };
  const directives = new Map<string, Directive>();
  const linesByCheckId = new Map<string, Set<number>>();
  const checkedLines = new Set<number>();
  const ruleLines = new Set<number>();
  const parsedStatements = new Map(
    listStatements(markdown).map((statement) => [statement, parseStatement(statement, scopeDirectory)]),
  );
  for (const [statement, checksBySentence] of parsedStatements) {
    for (const [{ line, endLine }, checks] of checksBySentence) {
      for (const check of checks) {
        const checkId = computeCheckId(path, check);
        const lines = getOrAdd(linesByCheckId, checkId, () => new Set<number>()).add(line);
        const id = lines.size === 1 ? checkId : `${checkId}-${lines.size}`;
        const source = { file: path, line, ...(endLine > line && { endLine }) };
        if (!directives.has(id)) directives.set(id, { ...check, id, origin: 'extracted', source, ...scope });
        checkedLines.add(line);
      }
    }
    const hasChecks = [statement, ...statement.children].some(
      (candidate) => [...parsedStatements.get(candidate)!.values()].flat().length > 0,
    );
    const rule = statement.sentences.find((sentence) => RULE_PATTERN.test(sentence.text));
    if (rule && !hasChecks && statement.kind !== 'code') ruleLines.add(rule.line);
  }
  return {
    directives: [...directives.values()],
    uncheckedLines: [...ruleLines].filter((line) => !checkedLines.has(line)),
  };
}

function computeCheckId(path: string, check: DirectiveCheck): string {
  const hash = createHash('sha256')
    .update(JSON.stringify([path, check]))
    .digest('hex');
  return `${check.type.replaceAll('_', '-')}-${hash.slice(0, 8)}`;
}

/** Returns the directory that a client applies the file to: `web` for `web/AGENTS.md`, and '' for an imported doc. */
function getScopeDirectory(path: string): string {
  const segments = path.split('/');
  const index = segments.findIndex((_, start) =>
    CLIENT_FILE_PATTERNS.some((pattern) => pattern.test(segments.slice(start).join('/'))),
  );
  return segments.slice(0, Math.max(index, 0)).join('/');
}

function getScopeGlobs(markdown: ParsedMarkdown, scopeDirectory: string): string[] {
  const { globs, alwaysApply } = parseClientMetadata(markdown);
  const declaredGlobs = Object.values(globs).flat();
  if (alwaysApply || declaredGlobs.some((glob) => /^\*\*(?:\/\*)?$/.test(glob))) return [];
  return declaredGlobs.map((glob) =>
    glob.includes('/') ? resolvePath(glob.replace(/^\.?\//, '').replace(/\/$/, '/**'), scopeDirectory) : glob,
  );
}
