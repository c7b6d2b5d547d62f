import { parseArgs } from 'node:util';
import { launchBrowser } from '../support/browser';
import { startCodeServer } from '../support/code-server';

// Replaces the desktop executable: accepts the same arguments, runs the suite in code-server, and exits with the
// suite's exit code.

const { values, positionals } = parseArgs({ strict: false });
const browser = await launchBrowser();
const server = await startCodeServer(String(values['user-data-dir']), process.env);
const page = await browser.newPage();

await page.exposeFunction('codeAutomationLog', (_type: string, args: unknown[]) => console.log(...args));
await page.exposeFunction('codeAutomationExit', async (code: number) => {
  await browser.close();
  process.exit(code);
});
const payload = ['extensionDevelopmentPath', 'extensionTestsPath'].map((name) => [
  name,
  `vscode-remote://${server.host}${values[name]}`,
]);
const query = new URLSearchParams({ folder: positionals[0], payload: JSON.stringify(payload) });
await page.goto(`http://${server.host}/?${query}`, { waitUntil: 'commit' });
// Exit after a timeout, so that the server stops even if the workbench never reports a result.
setTimeout(() => process.exit(1), 150_000);
