import type { ReadRequest, ReadResult } from '../shared/session-storage';
import { readSdkSession } from './session-reader';
import { isSessionFile } from './session-storage';
import { readTask } from './task-reader';

export const readSession = (file: string, request: ReadRequest): ReadResult =>
  isSessionFile(file) ? readSdkSession(file, request) : readTask(file, request);
