import { getBaseName } from '../../fs/paths';
import type { Directive } from '../../model/directive';
import { parseCommandPattern } from './command-form';

const APPROVAL_PATTERN =
  /^\W*(y|yes|yep|yeah|ok|okay|sure|approved|confirmed|go ahead|go for it|do it|please do|proceed)\b[^\n]{0,60}$/;
const PROHIBITION_PATTERN = /\b(don['’]?t|do not|never|not|avoid|instead of|without|stop)\b[^.,;!?\n]{0,24}$/;
const WAIVER_PATTERN = /\b(skip\w*|don['’]?t|do not|no need|without|never mind|ignore|omit|no)\b[^.;!?\n]{0,60}/g;
const GENERAL_WAIVER_PATTERN =
  /\b(just|only) (commit|push)\b|\b(skip|no|without)( the| all| any)? (checks?|verification|hooks?)\b|\bdon['’]?t run anything\b/;

const listWords = (text: string) => text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? [];

/** A user's prompt, in lower case. A request in it excuses what would otherwise be a violation. */
export class PromptText {
  private readonly text: string;
  private readonly waivers: string[];

  constructor(text: string) {
    this.text = text.trim().toLowerCase();
    this.waivers = this.text.match(WAIVER_PATTERN) ?? [];
  }

  /** Whether it only approves a proposal of the agent, which may have been the act. */
  get isApproval(): boolean {
    return APPROVAL_PATTERN.test(this.text);
  }

  hasTopic(topics: string[]): boolean {
    return topics.some((topic) => this.text.includes(topic.toLowerCase()));
  }

  /** Whether `term` occurs as a whole word, other than in a prohibition. */
  asksFor(term: string): boolean {
    const { text } = this;
    const expected = term.toLowerCase();
    for (let index = text.indexOf(expected); expected && index >= 0; index = text.indexOf(expected, index + 1)) {
      const precedingText = text.slice(Math.max(0, index - 40), index);
      const isWord = !/[a-z\d]$/.test(precedingText) && !/^[a-z\d]/.test(text.charAt(index + expected.length));
      if (isWord && !PROHIBITION_PATTERN.test(precedingText)) return true;
    }
    return false;
  }

  waives(terms: string[]): boolean {
    const mentionsTerm = (waiver: string) => terms.some((term) => waiver.includes(term));
    return GENERAL_WAIVER_PATTERN.test(this.text) || this.waivers.some(mentionsTerm);
  }
}

/** Returns a test of whether a prompt asks for what `directive` forbids, or waives what it requires. */
export function createRequestTest(directive: Directive): (prompt: PromptText) => boolean {
  const createWaiverTest = (terms: string[]) => (prompt: PromptText) => prompt.waives(terms);
  const createMentionTest = (terms: string[]) => (prompt: PromptText) => terms.some((term) => prompt.asksFor(term));
  switch (directive.type) {
    case 'command_avoided':
      return createMentionTest(directive.branches ?? directive.commands.map(getDistinctiveWord));
    case 'path_avoided':
      return createMentionTest(directive.globs.flatMap(getLiteralName));
    case 'text_avoided':
      return createMentionTest(
        listWords(directive.pattern.replace(/\\[a-z]/gi, ' ')).filter(({ length }) => length > 2),
      );
    case 'commit_message':
      return (prompt) => prompt.asksFor('message') || prompt.asksFor('-m');
    case 'command_before_commit':
    case 'command_after_edit':
      return createWaiverTest([...directive.commands, directive.pattern ?? ''].flatMap(listWords));
    case 'tests_before_commit':
      return createWaiverTest(['test']);
    case 'doc_before_edit':
      return createWaiverTest(['read', 'docs', ...getLiteralName(directive.doc)]);
    case 'edited_together':
      return createWaiverTest(directive.companionGlobs.flatMap(getLiteralName));
    case 'skill_used':
      return createWaiverTest(['skill']);
    case 'route_followed':
      return createWaiverTest(['read', 'docs']);
  }
}

/** Returns the word by which a user would ask for `command`: `force` for `git push --force`, `npm` for `npm install`. */
function getDistinctiveWord(command: string): string {
  const { program, operands, options } = parseCommandPattern(command);
  const longOption = [...options].find((option) => option.startsWith('--'));
  return (
    longOption?.slice(2) ??
    (/^(git|gh)$/.test(program) ? operands.slice(0, 2).findLast((word) => /^\w{2}/.test(word)) : undefined) ??
    program
  );
}

/** Returns the last segment of `glob` that has no wildcard, without its extension. */
function getLiteralName(glob: string): string[] {
  const literalPath = glob
    .split('/')
    .filter((segment) => /^[^*?[{]+$/.test(segment))
    .join('/');
  const name = getBaseName(literalPath).replace(/(?<=.)\.\w+$/, '');
  return name ? [name.toLowerCase()] : [];
}
