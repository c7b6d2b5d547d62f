import { z } from 'zod';
import { findProjects } from '../../core/engine/projects';
import { defineTool } from './tool';

export const projectsTool = defineTool({
  name: 'projects',
  title: 'List projects',
  description: 'Projects with their stack, themes, recurring errors and rules.',
  input: { name: z.string().optional().describe('Part of a name or path') },
  async run({ engine, directory, onlyThisProject }, { name = '' }) {
    const projects = (await findProjects(engine, name, onlyThisProject ? directory : undefined)).map(
      ({ name, path, status, exists, techStack, themes, errorClasses, rules, indexedAt }) => {
        const attributes = { techStack, themes, errorClasses, rules: rules.map((rule) => rule.name) };
        return { name, path, status, folderGone: !exists || null, ...attributes, indexedAt };
      },
    );
    return { total: projects.length, projects };
  },
});
