import { parseConfigObject } from '../config/team-config';
import type { Directive } from '../model/directive';
import { asArray, asObject } from '../util/json';
import { editJsonc, findJsoncLine } from '../util/jsonc';

const getBaseText = (text: string | undefined) => (text?.trim() ? text : '{}\n');

/** Returns the `.dogear.json` in `text` with `id` in `disabledDirectives`. */
export function disableDirective(text: string | undefined, id: string): string {
  const isDisabled = asArray(parseConfigObject(text).disabledDirectives).includes(id);
  return isDisabled ? getBaseText(text) : editJsonc(getBaseText(text), ['disabledDirectives', -1], id);
}

/** Returns the `.dogear.json` in `text` with an entry for `directive`, which then overrides it, and that entry's line. */
export function copyDirective(text: string | undefined, directive: Directive): { text: string; line: number } {
  const ids = asArray(parseConfigObject(text).directives).map((entry) => asObject(entry).id);
  const { id, type } = directive;
  const fields = Object.entries({ id, type, ...(directive as object), origin: undefined });
  const entry = Object.fromEntries(fields.filter(([, value]) => !Array.isArray(value) || value.length > 0));
  const index = ids.includes(id) ? ids.indexOf(id) : ids.length;
  const newText = ids.includes(id) ? getBaseText(text) : editJsonc(getBaseText(text), ['directives', -1], entry);
  return { text: newText, line: findJsoncLine(newText, ['directives', index]) ?? 1 };
}
