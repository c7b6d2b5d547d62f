import { DEFAULT_PROJECT_FILES } from '../../../support/status';
import { iterateLineWrites, type ClientRecording } from '../client-recording';
import { createCursorCall, createCursorPrompt, writeCursorTranscript } from '../../../support/cursor-transcript';

/** Cursor cannot run without an account, so this transcript is synthetic. */
export const RECORDINGS: ClientRecording[] = [
  {
    name: 'a synthetic transcript',
    install(sandbox) {
      const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
      writeCursorTranscript(sandbox, root, 's1/s1.jsonl', [
        createCursorPrompt('How do refunds work?', '9:05 AM'),
        createCursorCall('Read', { path: `${root}/docs/a.md` }),
        createCursorCall('Read', { path: `${root}/docs/missing.md` }),
        { type: 'turn_ended', status: 'success' },
        createCursorPrompt('And partial refunds?', '9:07 AM'),
        createCursorCall('Shell', { command: 'cat a.md b.md', working_directory: `${root}/docs` }),
      ]);
      return root;
    },
    expectedReadCounts: { 'docs/a.md': 2, 'docs/b.md': 1 },
    privateTextPattern: /refunds|cat /,
    iterateStoreWrites: iterateLineWrites,
  },
];
