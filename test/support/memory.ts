import { join } from 'node:path';
import { searchMemory, type SearchOptions } from '../../src/core/engine/search';
import { getProjectSlug } from './project-slug';
import { Sandbox, type FileContents } from './sandbox';

/** A date, a type, a summary, and optionally the Files cell and the Details block. */
export type ObservationFixture = [date: string, type: string, summary: string, files?: string, details?: string];

/** Returns the content of a well-formed observations file, with entries numbered from 1. */
export function formatObservationsFile(project: string, observations: ObservationFixture[]): string {
  const rows = observations.map(
    ([date, type, summary, files = '-'], index) => `| ${index + 1} | ${date} | ${type} | ${summary} | ${files} |\n`,
  );
  const blocks = observations.map(
    ([date, type, summary, , details = ''], index) =>
      `\n### [${index + 1}] ${date} | ${type} | ${summary}\n${details}\n`,
  );
  const table = `| # | Date | Type | Summary | Files |\n|---|------|------|---------|-------|\n${rows.join('')}`;
  return `# Observations - ${project}\n\n## Index\n${table}\n## Details\n${blocks.join('')}`;
}

export const getObservationsPath = (project: string) => `.claude/memory/projects/${project}.observations.md`;

export const getAutoMemoryDirectory = (sandbox: Sandbox, root: string) =>
  join(sandbox.claudeDirectory, 'projects', getProjectSlug(root), 'memory');

/** Creates a sandbox with `files`, whose keys are paths relative to its home directory. */
export function createSandboxWithFiles(files: FileContents): Sandbox {
  const sandbox = new Sandbox();
  sandbox.writeFiles('.', files);
  return sandbox;
}

/** Returns the results of `query` from a new engine. */
export async function getSearchResults(sandbox: Sandbox, query: string, options: SearchOptions = {}) {
  return (await searchMemory(sandbox.createEngine(), query, options)).results;
}

export async function getSearchSummaries(sandbox: Sandbox, query: string, options: SearchOptions = {}) {
  return (await getSearchResults(sandbox, query, options)).map(({ summary }) => summary);
}
