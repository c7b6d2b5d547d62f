import { hash } from 'node:crypto';

/** Returns the short hash that labels a prompt. It equals the hash that trigger-tree computes. */
export function hashPrompt(text: string): string {
  return hash('sha1', text.replaceAll('\n', ' ')).slice(0, 10);
}
