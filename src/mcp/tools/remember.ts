import { z } from 'zod';
import { createRedactedObservation } from '../../core/engine/observations';
import { defineTool } from './tool';

export const rememberTool = defineTool({
  name: 'remember',
  title: 'Remember',
  description: "Add an observation to this project's memory.",
  modifiesFiles: true,
  input: {
    summary: z.string().describe('One line'),
    type: z.string().optional().describe('decision, bugfix, feature, discovery (default) or problem'),
    details: z.string().optional().describe("Context, or a problem's symptoms"),
    before: z.string().optional().describe('How it was'),
    after: z.string().optional().describe('How it is now'),
    why: z.string().optional(),
    files: z.array(z.string()).optional(),
  },
  run: ({ engine, directory }, observation) => createRedactedObservation(engine, directory, observation),
});
