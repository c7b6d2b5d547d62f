import type { JsonLinesActionParser } from '../shared/json-lines-storage';
import { EventReader } from './event-reader';

export { readChatSession as readSession } from './chat-reader';

export const createActionReader: JsonLinesActionParser['createActionReader'] = (logContext, checkpoint) =>
  new EventReader(logContext, checkpoint);
