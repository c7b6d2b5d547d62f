import { parseDocument } from 'yaml';
import { asObject } from '../util/json';

/**
 * Parses the front matter field `name`. Fields are parsed individually, because clients accept invalid YAML, such as
 * `globs: *.ts` or a colon in a description.
 */
export function parseFrontMatterField(frontMatter: string, name: string): unknown {
  const [field, value = ''] = new RegExp(`^${name}[ \\t]*:(.*(?:\\n(?:[ \\t#-].*)?)*)`, 'm').exec(frontMatter) ?? [];
  if (field === undefined) return undefined;
  if (!/^\s*["'[|>#-]/.test(value)) return value.replace(/\s#.*/g, '').trim().replace(/\s+/g, ' ');
  const document = parseDocument(field, { schema: 'failsafe' });
  try {
    if (document.errors.length === 0) return asObject(document.toJS())[name];
  } catch {
    // YAML parses an unquoted glob in a list as an alias, which throws. Fall back to the raw value.
  }
  return value.trim();
}

/** Parses the field `name` as globs, written as a YAML list or separated by commas. */
export function parseFrontMatterGlobs(frontMatter: string, name: string): string[] {
  return [parseFrontMatterField(frontMatter, name)]
    .flat()
    .flatMap((value) => (typeof value === 'string' ? value.split(/\n|,(?![^{]{0,200}\})/) : []))
    .map((glob) => glob.replace(/^\s*(- +|\[)?["']?|["']?\]?\s*$/g, ''))
    .filter(Boolean);
}
