import { appendParagraph } from '../../text/line-ending';
import type { CodeScope } from '../analysis/code-scopes';
import { formatLink } from './add-links';
import type { FixPlan } from './fix-plan';

/** A path that is still recognized as a path when written as inline code. */
const PLAIN_PATH_PATTERN = /^[\w-]+[./][\w./-]*$/;

/**
 * Appends a paragraph such as "Before editing `src/billing/`, read [Billing](docs/billing.md)." to `text`, the content
 * of the file at `sourcePath`.
 */
export function addReadInstruction(
  text: string,
  sourcePath: string,
  { codeScopes, target }: NonNullable<FixPlan['readInstruction']>,
): string {
  const formatScope = ({ name, matches }: CodeScope) =>
    matches || PLAIN_PATH_PATTERN.test(name)
      ? `\`${name.replace(/[`\r\n]/g, '?')}\``
      : formatLink({ path: name, title: name }, sourcePath);
  const sentence = `Before editing ${codeScopes.map(formatScope).join(' or ')}, read ${formatLink(target, sourcePath)}.`;
  return appendParagraph(text, sentence);
}
