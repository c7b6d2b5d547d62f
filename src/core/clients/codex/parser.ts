import type { JsonLinesParser } from '../shared/json-lines-storage';
import { RolloutReader } from './rollout-reader';

export { createMessageReader } from './message-reader';
export { extractToolErrors } from './tool-errors';

export const createStepReader: JsonLinesParser['createStepReader'] = (logContext, checkpoint) =>
  new RolloutReader(logContext, checkpoint);
