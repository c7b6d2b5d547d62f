import { listBasicRecordings } from '../client-recording';

export const RECORDINGS = listBasicRecordings('codex');
