import { joinProjectPath } from '../../docs/reference-resolver';
import { listCodeSpans, type Mention, type TextBlock } from './text-blocks';

/** One simple command in a code span or a shell code block. */
export interface CommandMention extends Mention {
  /** Without leading variable assignments. */
  words: string[];
  /** Where the preceding `cd` commands of its span or code block lead; undefined if there are none. */
  directory: string | undefined;
}

/** Matches a quoted string or a comment, which are skipped, or else one simple command. */
const SIMPLE_COMMAND_PATTERN = /"[^"]*"|'[^']*'|#.*|([^\s&|;()"'$](?:(?!\s#)[^&|;()"'])*)/g;

export function listCommandMentions(blocks: TextBlock[]): CommandMention[] {
  const commands: CommandMention[] = [];
  let directory: string | undefined;
  let previousFenceLine: number | undefined;
  for (const block of blocks) {
    const spans = block.fenceLine ? [{ block, text: block.text, offset: 0 }] : listCodeSpans(block);
    for (const span of spans) {
      if (!block.fenceLine || block.fenceLine !== previousFenceLine) directory = undefined;
      previousFenceLine = block.fenceLine;
      if (!/\s|^\.\//.test(span.text)) continue;
      for (const match of span.text.matchAll(SIMPLE_COMMAND_PATTERN)) {
        const text = match[1]?.replace(/^(?:\w+=\S*\s+)+/, '');
        if (!text) continue;
        const words = text.trim().split(/\s+/);
        if (words[0] === 'cd' || words[0] === 'pushd') directory = joinProjectPath(directory ?? '', words[1] ?? '~');
        const offset = span.offset + match.index + match[0].length - text.length;
        commands.push({ block, text: text.trimEnd(), offset, words, directory });
      }
    }
  }
  return commands;
}
