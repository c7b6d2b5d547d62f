import { detectLineEnding } from '../../text/line-ending';
import { UserError } from '../../util/errors';
import { createEmptyPlan, type FixPlan } from './fix-plan';

/** Plans to replace the front matter field `field` of `path` with `expectedField`, as a list of quoted `globs`. */
export function planScopeFieldRename(path: string, field: string, expectedField: string, globs: string[]): FixPlan {
  const fieldPattern = new RegExp(`^${field}[ \\t]*:.*(?:\\r?\\n(?:[ \\t]+\\S|- ).*)*`, 'm');
  const rewrite = (text: string) => {
    const frontMatter = /^---[^]*?\n---/.exec(text)?.[0] ?? '';
    const fieldText = fieldPattern.exec(frontMatter)?.[0];
    const isUnchanged = fieldText && globs.every((glob) => fieldText.includes(glob));
    if (!isUnchanged || frontMatter.includes(`\n${expectedField}:`))
      throw new UserError(`Cannot rename "${field}" in ${path} automatically. Edit it manually.`);
    const lines = [`${expectedField}:`, ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)];
    return text.replace(fieldPattern, () => lines.join(detectLineEnding(text)));
  };
  return { ...createEmptyPlan(), rewrites: new Map([[path, rewrite]]) };
}

/** Plans to add an import of `importedPath` at the start of `path`, after its front matter and title. */
export function planImport(path: string, importedPath: string): FixPlan {
  const importLine = `@${importedPath}`;
  const rewrite = (text: string) => {
    if (text.split(/\s+/).includes(importLine))
      throw new UserError(`${path} already has this edit in its unsaved changes. Save the file.`);
    const lineEnding = detectLineEnding(text);
    const [header] = /^(?:---\r?\n[^]*?\n---\r?\n)?(?:\s*# .*\r?\n)?/.exec(text)!;
    const body = text.slice(header.length).replace(/^\r?\n/, '');
    return [header, importLine + lineEnding, body].filter(Boolean).join(lineEnding);
  };
  return { ...createEmptyPlan(), rewrites: new Map([[path, rewrite]]) };
}
