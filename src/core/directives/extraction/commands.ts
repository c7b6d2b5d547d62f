import { isKnownProgram } from './programs';

const ASSIGNMENTS_PATTERN = /^(?:[A-Z_][A-Z\d_]*=\S* +)+/;
const PLACEHOLDER_PATTERN = / (?:\S*(?:<[^>]*>|\{.*\}|\$|path\/to)|\[|\.{3}|…|["']).*/;
/** A final placeholder that stands for every use. `npm install <name>` is not one: it differs from `npm install`. */
const ANY_OPERAND_PATTERN =
  / (?:\.{3}|…|\*)$|(?<!(?:npm|yarn|bun) install) <(?:file|script|command|cmd|args|package|pkg)>(?: <(?:command|args)>)?$/;
const EXAMPLE_OPERAND_PATTERN = /[ /](?:[Ss]ome|[Mm]y[-_A-Z]|[Ff]oo|[Ee]xample\b|path\/to)/;
const KEYWORD_PATTERN =
  /^(?:as|async|await|import|export|from|use|using|new|const|let|var|type|interface|enum|class|def|fn|pub|impl|dyn|unsafe|extern|static|except|catch|try|raise|throw|return|for|while|if|else|with|select|delete|drop|function|not|is)\b/;
const SCRIPT_PATTERN = /^(?:\.\/[\w./-]*\w|(?:[\w.-]+\/)*(?:scripts?|bin)\/[\w-]+|[\w./-]+\.(?:sh|ps1|bat))$/;
/** Commands that prepare, inspect or publish a change, or never exit. A checklist contains them beside its checks. */
const NON_CHECK_PATTERN =
  /^(?:git(?! diff --check| rebase$| pull --rebase$)|gh|jj|cd|echo|export|source|cat|ls|rm|cp|mv|open|curl|grep|rg|find)(?: |$)|[ :](?:--)?(?:dev|start|serve|watch)(?: |$)(?<!build:dev|migrate dev ?)|^pre-commit install/;

/** Whether `term` starts with a known program or the path of a script. */
export function isKnownCommand(term: string): boolean {
  const [program = '', ...commandArguments] = term.replace(ASSIGNMENTS_PATTERN, '').split(' ');
  return isKnownProgram(program, commandArguments.length > 0) || SCRIPT_PATTERN.test(program);
}

const hasCommandSyntax = (term: string) => /^(?:\.\/)?[a-z.][\w./-]*(?: [\w@:=.,/*+~^-]+)*$/.test(term);

/**
 * Parses `term` as a prohibited command. A term with a placeholder or an operator is rejected, because its prefix
 * would prohibit more than the sentence does. `followsRunVerb` admits unknown programs.
 */
export function parseAvoidedCommand(term: string, followsRunVerb: boolean): string | undefined {
  const command = term.replace(ANY_OPERAND_PATTERN, '');
  if (EXAMPLE_OPERAND_PATTERN.test(command)) return undefined;
  const isUnknownProgram =
    (followsRunVerb ? /^[\w-]+ / : /^[a-z]+(?:-[a-z]+)?(?: [a-z]+| [a-z -]*--[a-z-]+)$/).test(command) &&
    !KEYWORD_PATTERN.test(command);
  return hasCommandSyntax(command) && (isKnownCommand(command) || isUnknownProgram) ? command : undefined;
}

/** Returns the relative directory in `cd web && npm test`. Such a command concerns only the files below it. */
export const parseWorkingDirectory = (term: string): string | undefined =>
  /^cd (?:\.\/)?(\w[\w.-]*(?:\/\w[\w.-]*)*)\/? ?&&(?!.*\bcd )/.exec(term)?.[1];

/** Parses `term` as required commands, one for each operand of `&&`, each cut at its first placeholder. */
export function parseRequiredCommands(term: string, followsRunVerb: boolean): string[] {
  if (term.startsWith('cd ') && !parseWorkingDirectory(term)) return [];
  const commands = term.split(/ ?&& ?/).map((command) =>
    command
      .replace(ASSIGNMENTS_PATTERN, '')
      .replace(PLACEHOLDER_PATTERN, '')
      .replace(/ (?:\.|--)$/, ''),
  );
  return commands.filter(
    (command) =>
      hasCommandSyntax(command) &&
      (isKnownCommand(command) || (followsRunVerb && /^[\w-]+(?: |$)/.test(command))) &&
      !NON_CHECK_PATTERN.test(command) &&
      !/^(?:(?:npm|pnpm|yarn|bun|uv|cargo|go|npx)(?: run| exec)?|lint|test|build|check|format|fmt|typecheck)$/.test(
        command,
      ),
  );
}
