import type { JsonLinesParser } from '../shared/json-lines-storage';
import { TranscriptReader } from './transcript-reader';

export { createMessageReader } from './message-reader';
export { extractToolErrors } from './tool-errors';

export const createStepReader: JsonLinesParser['createStepReader'] = (logContext, checkpoint) =>
  new TranscriptReader(logContext, checkpoint);
