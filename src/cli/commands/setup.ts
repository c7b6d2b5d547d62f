import { realpathSync } from 'node:fs';
import { Argument, Option, type Command } from 'commander';
import { applySetup, planSetup, type SetupOptions, type SetupReport, type SetupStep } from '../../core/engine/setup';
import { INTEGRATION_NAMES, type IntegrationName } from '../../core/setup/config-integration';
import { getHostRuntime } from '../../core/setup/host';
import { formatPlural } from '../../core/text/format';
import { UserError } from '../../core/util/errors';
import {
  ALL_PROJECTS_QUESTION,
  formatEntryDiff,
  formatLauncherNote,
  formatSetupOutcome,
  isChangeStep,
  isNewMcpServerStep,
  listSetupFailures,
  SETUP_ACTION_LABELS,
} from '../../presentation/setup-messages';
import { createEngineAction, formatExamples, type CommandInvocation } from '../shared/command-action';
import { applyStyle, print, printJson, printWarning, promptForConfirmation } from '../shared/terminal';

interface SetupCommandOptions {
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
  allProjects?: boolean;
  json?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .addArgument(new Argument('[parts...]', 'only these parts').choices(INTEGRATION_NAMES))
    .option('-y, --yes', 'make the changes without asking')
    .addOption(new Option('--dry-run', 'only show the changes').conflicts('yes'))
    .option('--undo', 'remove what setup added')
    .option('--all-projects', "let the MCP server answer from every project; what it finds reaches the agent's model")
    .option('--no-all-projects', 'limit the MCP server to the project that the agent works in')
    .option('--json', 'print JSON; needs --yes or --dry-run')
    .addHelpText(
      'after',
      formatExamples(
        'dogear setup',
        'dogear setup --dry-run',
        'dogear setup hook statusline --yes',
        'dogear setup --undo',
      ),
    )
    .action(createEngineAction<SetupCommandOptions>(runSetupCommand));
}

async function runSetupCommand({
  engine,
  directory,
  args,
  options,
}: CommandInvocation<SetupCommandOptions>): Promise<void> {
  const { yes, dryRun, undo, allProjects, json } = options;
  if (json && !yes && !dryRun) throw new UserError('--json needs --yes or --dry-run, as it cannot ask.');
  const host = getHostRuntime(realpathSync(process.argv[1]!));
  const setupOptions: SetupOptions = {
    host,
    integrationNames: args.length > 0 ? args : undefined,
    undo,
    allProjects,
  };
  const isInteractive = !yes && !dryRun && process.stdin.isTTY;

  let plan = await planSetup(engine, directory, setupOptions);
  if (isInteractive && allProjects === undefined && plan.steps.some(isNewMcpServerStep)) {
    print(ALL_PROJECTS_QUESTION.detail);
    // Declining gives `undefined`, not `false`, so that an already registered server retains its project scope.
    setupOptions.allProjects = (await promptForConfirmation(ALL_PROJECTS_QUESTION.title)) || undefined;
    plan = await planSetup(engine, directory, setupOptions);
  }
  if (json) return reportSetupResult(dryRun ? plan : await applySetup(engine, directory, setupOptions), printJson);

  const confirmedIntegrations: IntegrationName[] = [];
  for (const step of plan.steps) {
    printSetupStep(step);
    if (
      isChangeStep(step) &&
      (isInteractive ? await promptForConfirmation(`${SETUP_ACTION_LABELS[step.action]} it?`) : yes)
    )
      confirmedIntegrations.push(step.part);
  }
  const changes = plan.steps.filter(isChangeStep);
  if (!undo && changes.some(({ client }) => client)) print(formatLauncherNote(plan.launcher.file));
  if (!yes && !isInteractive) {
    reportSetupResult(plan, () => print(`${formatPlural(changes.length, 'change')} to make. Nothing was changed.`));
    if (!dryRun && changes.length > 0) throw new UserError('There is no terminal to ask in: add --yes to go ahead.');
    return;
  }
  const appliedReport = await applySetup(engine, directory, {
    ...setupOptions,
    integrationNames: confirmedIntegrations,
  });
  reportSetupResult(
    { ...appliedReport, steps: [...plan.steps.filter((step) => !isChangeStep(step)), ...appliedReport.steps] },
    ({ steps, launcher }) => print(formatSetupOutcome(steps, launcher)),
  );
}

function printSetupStep(step: SetupStep): void {
  if (!isChangeStep(step)) {
    return print(
      applyStyle('bold', step.title),
      `: ${step.action === 'failed' ? 'its file is left alone' : step.note}`,
    );
  }
  print(applyStyle('bold', step.title), `: ${step.action} in ${step.file}`);
  if (step.action === 'add') print(step.purpose);
  if (step.note) print(applyStyle('yellow', step.note));
  print(applyStyle(step.action === 'remove' ? 'red' : 'green', formatEntryDiff(step)), '\n');
}

function reportSetupResult(report: SetupReport, printReport: (report: SetupReport) => void): void {
  printReport(report);
  const failures = listSetupFailures(report.steps);
  for (const failure of failures) printWarning(failure);
  if (failures.length > 0) process.exitCode = 2;
}
