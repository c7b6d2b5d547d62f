import type { CheckLevel, DoctorCheck } from '../core/doctor/check';

const LEVEL_SYMBOLS: Record<CheckLevel, string> = { ok: '✓', note: '·', warn: '!', fail: '✗' };

/**
 * Formats a check for the terminal and the editor. Returns the level's `symbol`, and `text`: the rest of the first line
 * and the indented detail lines.
 */
export function formatDoctorCheck({ level, title, message, details = [], fix }: DoctorCheck) {
  const detailLines = [...details, ...(fix ? `Fix: ${fix}`.split('\n') : [])].map((line) => `\n    ${line}`);
  return { symbol: LEVEL_SYMBOLS[level], text: ` ${title}: ${message}${detailLines.join('')}` };
}
