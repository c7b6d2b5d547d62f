import { z } from 'zod';
import { lookUpRecall } from '../../core/engine/recall';
import { defineTool } from './tool';

const INDEX_STATE_NOTES = {
  none: 'This project has no recall index. The user can make one with "dogear recall scan"; search works without it.',
  unbuilt: 'The recall index is not built. The user can build it with "dogear recall build".',
  stale: 'The recall index is older than its triggers. "dogear recall build" renews it.',
  fresh: null,
};

export const recallTool = defineTool({
  name: 'recall_lookup',
  title: 'Look up a term',
  description: "This project's files about a term, best first.",
  input: {
    term: z.string().min(1).max(2000),
    model: z.string().max(200).optional().describe('Yours, such as opus'),
  },
  run({ engine, directory }, { term, model }) {
    const { state, matches, missingFiles } = lookUpRecall(engine, directory, term, model);
    return {
      matches: matches.map(({ term, files, phrase, weight }) => ({ term, files, phrase, weight })),
      missingFiles: missingFiles.length > 0 ? missingFiles : null,
      note: INDEX_STATE_NOTES[state],
    };
  },
});
