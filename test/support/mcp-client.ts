import { Client, type VersionNegotiationMode } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { CLI_PATH, type Sandbox } from './sandbox';

/** Connects the SDK's client to a Node script that serves MCP over stdio. The connection closes when the test ends. */
export async function connectToServer(
  args: string[],
  cwd: string,
  env: Sandbox['env'],
  mode: VersionNegotiationMode = 'legacy',
) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env: env as any, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  const callToolRaw = async (name: string, input: object = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: { ...input } });
    return { text: (content as any)[0].text as string, isError };
  };
  /** Calls a tool and parses its JSON result. Throws if the tool returns an error. */
  const callTool = async (name: string, input?: object) => {
    const { text, isError } = await callToolRaw(name, input);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  };
  return { client, callToolRaw, callTool };
}

export const connectToDogear = (sandbox: Sandbox, cwd: string, ...flags: string[]) =>
  connectToServer([CLI_PATH, 'mcp', ...flags], cwd, sandbox.env);
