import { listHomeRecordings } from '../client-recording';

export const RECORDINGS = listHomeRecordings('copilot');
