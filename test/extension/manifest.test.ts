import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contributes } from '../../package.json';

const { commands, configuration, menus, viewsWelcome, walkthroughs } = contributes;
const steps = walkthroughs.flatMap((walkthrough) => walkthrough.steps);

test('every command is in the Dogear category', () => {
  expect(commands.filter(({ category }) => category !== 'Dogear')).toEqual([]);
});

test('every setting has a description', () => {
  expect(Object.entries(configuration.properties).filter(([, { description }]) => !description)).toEqual([]);
});

test('menus, welcome texts and the walkthrough refer only to declared commands', () => {
  const texts = [...viewsWelcome.map(({ contents }) => contents), ...steps.map(({ description }) => description)];
  const linkedCommands = texts.flatMap((text) => text.match(/(?<=\(command:)dogear\.[\w.]+/g) ?? []);
  const menuCommands = Object.values(menus).flatMap((items) => items.map(({ command }) => command));
  const declaredCommands = new Set(commands.map(({ command }) => command));
  expect([...linkedCommands, ...menuCommands].filter((command) => !declaredCommands.has(command))).toEqual([]);
});

test('no walkthrough step is completed by a command, which could fail', () => {
  expect(steps.flatMap((step) => step.completionEvents).filter((event) => event.startsWith('onCommand'))).toEqual([]);
});

test('the Markdown file of every walkthrough step exists', () => {
  expect(steps.filter(({ media }) => !existsSync(media.markdown))).toEqual([]);
});
