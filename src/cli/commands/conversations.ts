import type { Command } from 'commander';
import {
  getConversation,
  getConversationsStatus,
  setConversationsEnabled,
  type ConversationsStatus,
} from '../../core/engine/conversations';
import { formatPlural } from '../../core/text/format';
import { CONVERSATION_STORAGE_NOTICE } from '../../presentation/conversation-messages';
import { createEngineAction, createSubcommandBuilder, formatExamples } from '../shared/command-action';
import { print, printJson, printSkippedInputs, printWarning } from '../shared/terminal';

export function defineCommand(command: Command): void {
  const addSubcommand = createSubcommandBuilder(command);

  command
    .addHelpText('after', `\n${CONVERSATION_STORAGE_NOTICE}`)
    .addHelpText(
      'after',
      formatExamples(
        'dogear conversations on',
        'dogear search source:conversations flaky test',
        'dogear conversations off',
      ),
    );
  addSubcommand('on', 'keep and search past conversations', 'on').action(
    createEngineAction(async ({ engine, options }) => {
      printConversationsStatus(await setConversationsEnabled(engine, true), options.json);
      if (!options.json) print(`${CONVERSATION_STORAGE_NOTICE}\n"dogear conversations off" deletes it all.`);
    }),
  );
  addSubcommand('off', 'stop, and delete all that was kept of them', 'off').action(
    createEngineAction(async ({ engine, options }) => {
      const status = await setConversationsEnabled(engine, false);
      if (options.json) printJson(status);
      else print("Conversations are off, and all that Dogear kept of them is deleted. The agents' own logs stay.");
    }),
  );
  addSubcommand('status', 'say whether they are on, and how much is kept', 'status --json').action(
    createEngineAction(async ({ engine, options }) =>
      printConversationsStatus(await getConversationsStatus(engine), options.json),
    ),
  );
  addSubcommand('show <session>', 'print one, by the session id that search gives', 'show SESSION | less').action(
    createEngineAction(async ({ engine, args: [session = ''], options }) => {
      const conversation = await getConversation(engine, session);
      if (options.json) printJson(conversation);
      else print(conversation.text);
    }),
  );
}

function printConversationsStatus(status: ConversationsStatus, json = false): void {
  if (json) return printJson(status);
  if (!status.on) return print('Conversations are off. "dogear conversations on" turns them on.');
  const { sessions, projects, characters } = status;
  const sizeText = formatPlural(characters, 'character');
  print(
    `Conversations are on: ${formatPlural(sessions, 'session')} in ${formatPlural(projects, 'project')}, ${sizeText}.`,
  );
  status.notices.forEach(printWarning);
  printSkippedInputs(status.skipped);
}
