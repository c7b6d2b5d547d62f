import { Sandbox } from '../../support/sandbox';

export function writeSettings(sandbox: Sandbox, settings: object) {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify(settings) });
}

/** Creates a sandbox with conversations enabled and one project. */
export function createConversationsSandbox() {
  const sandbox = new Sandbox();
  writeSettings(sandbox, { conversations: true });
  return { sandbox, root: sandbox.createRepository({ 'src/cart.ts': '' }) };
}
