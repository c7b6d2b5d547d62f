import { readFileSync, writeFileSync } from 'node:fs';
import { listHomeRecordings } from '../client-recording';

/** Cline rewrites the file after each message, and not atomically. */
function* iterateRewrites(file: string): Generator<() => void> {
  const session = JSON.parse(readFileSync(file, 'utf8'));
  for (let messageCount = 1; messageCount <= session.messages.length; messageCount++) {
    const text = JSON.stringify({ ...session, messages: session.messages.slice(0, messageCount) }, null, 2);
    for (const length of [text.length >> 1, text.length]) yield () => writeFileSync(file, text.slice(0, length));
  }
}

export const RECORDINGS = listHomeRecordings('cline', iterateRewrites);
