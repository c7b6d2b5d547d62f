import { resolve } from 'node:path';
import type { Command } from 'commander';
import { exportProjects, indexProjects, linkProject, listProjects, type ProjectRow } from '../../core/engine/projects';
import { formatPlural, formatTimeAgo } from '../../core/text/format';
import { formatProjectStatus } from '../../presentation/project-messages';
import { createEngineAction, formatExamples, type CommandInvocation } from '../shared/command-action';
import { applyStyle, print, printJson, printSkippedInputs } from '../shared/terminal';

interface ProjectsOptions {
  json?: boolean;
  reindex?: boolean;
}

export function defineCommand(command: Command): void {
  command
    .option('--reindex', 'index every project now, even if the graph is fresh')
    .option('--json', 'print JSON')
    .addHelpText(
      'after',
      formatExamples('dogear projects', 'dogear projects --reindex --json', 'dogear search uses:react'),
    )
    .action(createEngineAction(runListCommand));
  command
    .command('export <file>')
    .description("merge the graph into an MCP memory server's memory.jsonl")
    .addHelpText('after', formatExamples('dogear projects export ~/.claude/memory.jsonl'))
    .action(createEngineAction(runExportCommand));
  command
    .command('link <old>')
    .description('join the history of the folder that this project moved from')
    .addHelpText('after', formatExamples('dogear projects link ~/old/shop'))
    .action(createEngineAction(runLinkCommand));
}

async function refreshProjectGraph({ engine, options }: CommandInvocation<ProjectsOptions>) {
  const { skipped } = await indexProjects(engine, options.reindex ? 'all' : 'due');
  printSkippedInputs(skipped);
  return skipped;
}

async function runListCommand(invocation: CommandInvocation<ProjectsOptions>): Promise<void> {
  const skipped = await refreshProjectGraph(invocation);
  const projects = listProjects(invocation.engine);
  if (invocation.options.json) return printJson({ projects, skipped });
  if (projects.length === 0)
    return print('No agent has worked in any project yet. "dogear doctor" shows where Dogear looks.');
  projects.forEach(printProject);
  const activeCount = projects.filter(({ status }) => status === 'active').length;
  const indexAgeText = formatTimeAgo(
    Math.min(...projects.map(({ indexedAt }) => Date.parse(indexedAt))),
    invocation.engine.now(),
  );
  print(`${formatPlural(projects.length, 'project')}, ${activeCount} active. Indexed ${indexAgeText}.`);
}

function printProject({ label, path, status, exists, techStack, themes, errorClasses, rules }: ProjectRow): void {
  const statusText = applyStyle(status === 'active' ? 'green' : 'dim', `  ${formatProjectStatus({ status, exists })}`);
  print(applyStyle('bold', label), statusText, applyStyle('dim', `  ${path}`));
  const errors = errorClasses.map(({ name, count }) => `${name} (${count})`);
  for (const [title, items] of Object.entries({
    stack: techStack,
    themes,
    errors,
    rules: rules.map(({ name }) => name),
  })) {
    if (items.length > 0) print(applyStyle('dim', `  ${title.padEnd(8)}`), items.join(', '));
  }
  print();
}

async function runExportCommand(invocation: CommandInvocation<ProjectsOptions>): Promise<void> {
  const file = resolve(invocation.args[0]!);
  const skipped = await refreshProjectGraph(invocation);
  const exported = exportProjects(invocation.engine, file);
  if (invocation.options.json) printJson({ file, exported, skipped });
  else print(`Merged ${formatPlural(exported, 'project')} into ${file}.`);
}

async function runLinkCommand({ engine, directory, args, options }: CommandInvocation<ProjectsOptions>): Promise<void> {
  const linkResult = await linkProject(engine, directory, args[0]!);
  printSkippedInputs((await indexProjects(engine, 'all', directory)).skipped);
  if (options.json) printJson(linkResult);
  else print(`The history of ${linkResult.oldPath} now belongs to ${linkResult.name}.`);
}
