import * as vscode from 'vscode';
import { version } from '../../../package.json';
import { PATH_VARIABLES } from '../../core/config/app-paths';
import type { ExtensionServices } from '../services/extension-services';

const ALLOW_BUTTON = 'Allow All Projects';
const LIMIT_BUTTON = 'Limit to Current Project';
const ALL_PROJECTS_WARNING =
  "What Dogear's MCP server returns reaches the agent's model, and so its provider. With all projects allowed, that includes the memory, rules and details of every project that you have not excluded, and its conversations if they are on. Secrets that Dogear recognises are redacted.";

export function registerMcp(services: ExtensionServices): void {
  services.registerCommand('dogear.setAgentAccess', () => promptForProjectAccess(services));
  // Some forks of VS Code have no MCP provider API.
  if (typeof vscode.lm?.registerMcpServerDefinitionProvider !== 'function') return;
  const changeEmitter = new vscode.EventEmitter<void>();
  services.addDisposables(
    changeEmitter,
    services.projects.onDidChange((project) => project || changeEmitter.fire()),
    vscode.lm.registerMcpServerDefinitionProvider('dogear', {
      onDidChangeMcpServerDefinitions: changeEmitter.event,
      provideMcpServerDefinitions: () => listServerDefinitions(services),
    }),
  );
}

/** Returns one server per workspace folder's project. Each runs on the editor's Node.js runtime, because `PATH` may have none. */
async function listServerDefinitions({
  projects,
  context,
  env,
}: ExtensionServices): Promise<vscode.McpStdioServerDefinition[]> {
  await projects.ready;
  const pathVariables = Object.fromEntries(PATH_VARIABLES.map((name) => [name, env[name] ?? null]));
  return projects.folderProjects.map((project) => {
    const label = projects.folderProjects.length > 1 ? `Dogear (${project.name})` : 'Dogear';
    const args = [context.asAbsolutePath('dist/cli.js'), 'mcp', '--project', project.root];
    return new vscode.McpStdioServerDefinition(
      label,
      process.execPath,
      args,
      { ...pathVariables, ELECTRON_RUN_AS_NODE: '1' },
      version,
    );
  });
}

async function promptForProjectAccess({ engine, host }: ExtensionServices): Promise<void> {
  const { isSettingEnabled, registrations } = await engine.getMcpAccess(host);
  const canLimit = isSettingEnabled || registrations.length > 0;
  const currentState = [
    isSettingEnabled
      ? 'Now: every agent can search all your projects.'
      : `Now: agents search only the project that they work in${canLimit ? ', except as listed' : ''}.`,
    ...registrations.map(
      ({ client, file, isManaged }) =>
        `• ${client} is registered with --all-projects in ${file}. ` +
        (isManaged
          ? 'Limiting removes that flag, from its next session on.'
          : 'Setup did not add that entry, so you must remove the flag yourself.'),
    ),
  ];
  const choice = await vscode.window.showWarningMessage(
    'Which projects can agents search?',
    { modal: true, detail: `${currentState.join('\n')}\n\n${ALL_PROJECTS_WARNING}` },
    ...(canLimit ? [LIMIT_BUTTON] : []),
    ...(isSettingEnabled ? [] : [ALLOW_BUTTON]),
  );
  if (choice === ALLOW_BUTTON) await engine.allowAllProjects();
  if (choice === LIMIT_BUTTON) await engine.limitToCurrentProject(host);
}
