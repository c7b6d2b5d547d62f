import { join } from 'node:path';
import { RolloutBuilder } from '../../support/rollout-builder';
import type { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import type { Action } from './scenarios';

export const START_TIME = '2026-03-02T10:00:00Z';

export function writeClaudeSession(
  sandbox: Sandbox,
  root: string,
  actions: Action[],
  startTime: string | number = START_TIME,
) {
  const log = new TranscriptBuilder(sandbox, root, startTime);
  for (const action of actions) {
    if ('prompt' in action) log.addPrompt(action.prompt);
    else if ('run' in action) log.addBashCall(action.run, action.output ?? '', action.exitCode);
    else if ('read' in action) log.addRead(action.read);
    else if ('deny' in action)
      log.addToolCall(
        'Bash',
        { command: action.deny },
        { content: "The user doesn't want to proceed.", is_error: true },
      );
    else {
      const input = { file_path: join(root, action.edit), old_string: 'a', new_string: action.text ?? 'b' };
      log.addToolCall('Edit', input, { content: 'The file has been updated.' });
    }
  }
  return log;
}

export function writeCodexSession(
  sandbox: Sandbox,
  root: string,
  actions: Action[],
  startTime: string | number = START_TIME,
) {
  const log = new RolloutBuilder(sandbox, root, startTime);
  for (const action of actions) {
    if ('prompt' in action) log.addPrompt(action.prompt);
    else if ('run' in action) log.addShellCall(action.run, action.output ?? '', action.exitCode);
    else if ('read' in action) log.addShellCall(`cat ${action.read}`, '# API\n');
    else if ('deny' in action)
      log.addToolCall('exec_command', { cmd: action.deny }).addToolOutput('exec command rejected by user');
    else {
      const input = `*** Begin Patch\n*** Update File: ${action.edit}\n@@\n-a\n+${action.text ?? 'b'}\n*** End Patch`;
      log.addToolCall('apply_patch', { input }).addToolOutput('Success.');
    }
  }
  return log;
}
