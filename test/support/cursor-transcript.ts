import type { Sandbox } from './sandbox';

export const createCursorPrompt = (text: string, time?: string) => {
  const timestamp = time ? `<timestamp>Monday, Nov 2, 2026, ${time} (UTC-6)</timestamp>\n` : '';
  return {
    role: 'user',
    message: { content: [{ type: 'text', text: `${timestamp}<user_query>\n${text}\n</user_query>` }] },
  };
};

export const createCursorCall = (name: string, input: unknown) => ({
  role: 'assistant',
  message: { content: [{ type: 'tool_use', name, input }] },
});

/** `path` is relative to the `agent-transcripts` directory of `workspace`. */
export function writeCursorTranscript(sandbox: Sandbox, workspace: string, path: string, records: object[] | string) {
  const slug = workspace.replace(/[^A-Za-z\d]+/g, '-').replace(/^-/, '');
  const text = typeof records === 'string' ? records : records.map((record) => `${JSON.stringify(record)}\n`).join('');
  sandbox.writeFiles(`.cursor/projects/${slug}/agent-transcripts`, { [path]: text });
}
