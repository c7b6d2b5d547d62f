import { describe, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';

const sandbox = new Sandbox();

/** Collects the help of `commandPath` and, recursively, of the subcommands that its help lists. */
function collectHelpPages(commandPath: string[] = []): { commandLine: string; code: number | null; help: string }[] {
  const { code, stdout: help } = sandbox.runCli(sandbox.home, [...commandPath, '--help']);
  const subcommandNames = getHelpSection(help, 'Commands').match(/(?<=^ {2})(?!help\b)[\w-]+/gm) ?? [];
  return [
    { commandLine: ['dogear', ...commandPath].join(' '), code, help },
    ...subcommandNames.flatMap((name) => collectHelpPages([...commandPath, name])),
  ];
}

function getHelpSection(help: string, title: string): string {
  return new RegExp(`^${title}:\n((?: .*\n?)+)`, 'm').exec(help)?.[1] ?? '';
}

const pages = collectHelpPages();

test('the help lists commands and their subcommands', () => {
  expect(pages.map(({ commandLine }) => commandLine)).toEqual(
    expect.arrayContaining(['dogear status', 'dogear recall lookup']),
  );
});

describe.each(pages)('$commandLine --help', ({ commandLine, code, help }) => {
  const examples = getHelpSection(help, 'Examples').split('\n');
  const matchingExamples = examples.filter((line) => line.includes(commandLine));

  test('has a description and an example of the command', () => {
    expect(code).toBe(0);
    expect(help).toMatch(new RegExp(`^Usage: ${commandLine} .*\n\n\\w`));
    expect(matchingExamples).not.toEqual([]);
  });

  test('uses only declared options in its examples', () => {
    for (const example of matchingExamples) {
      const { help: commandHelp } = pages.findLast((page) => example.includes(page.commandLine))!;
      const optionsHelp = getHelpSection(commandHelp, 'Options') + getHelpSection(commandHelp, 'Global Options');
      const options = example.slice(example.lastIndexOf(commandLine)).match(/(?<= )--[\w-]+/g) ?? [];
      for (const option of options) expect(optionsHelp).toMatch(new RegExp(`${option}\\s`));
    }
  });
});
