import type { CommandOperation } from '../../model/operation';
import { parseOptions } from '../../shell/runtime/options';
import { isKnown } from '../../shell/runtime/values';

/**
 * Returns the message of a `git commit` command, or undefined if the command does not determine it. `isComplete` is
 * false if git adds a trailer.
 */
export function parseCommitMessage({
  args,
  input,
}: CommandOperation): { text: string; isComplete: boolean } | undefined {
  const options = parseOptions(args.slice(args.indexOf('commit') + 1), 'm message F file C c t author date trailer');
  const paragraphs = options.getValues('m message');
  const text = paragraphs.length > 0 ? paragraphs.join('\n\n') : options.getValue('F file') === '-' ? input : undefined;
  if (text === undefined || !isKnown(text) || options.hasOption('fixup squash')) return undefined;
  const signOff = options.hasOption('s signoff') ? '\n\nSigned-off-by: ' : '';
  return { text: text.trim() + signOff, isComplete: !options.hasOption('s signoff trailer') };
}
