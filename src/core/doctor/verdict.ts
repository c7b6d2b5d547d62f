import { formatPlural } from '../text/format';
import { NO_SESSIONS_MESSAGE } from '../usage/messages';
import type { DoctorCheck } from './check';

export type DoctorVerdict = 'working' | 'warnings' | 'no-evidence' | 'not-understood' | 'failing';

/** `missingDataReason` is set if the project has no usage data. */
export function computeVerdict(
  checks: DoctorCheck[],
  missingDataReason?: 'no-evidence' | 'not-understood',
): { verdict: DoctorVerdict; summary: string } {
  const failureCount = checks.filter(({ level }) => level === 'fail').length;
  const warningCount = checks.filter(({ level }) => level === 'warn').length;
  if (missingDataReason === 'not-understood')
    return { verdict: missingDataReason, summary: 'Logs were found but not understood.' };
  if (missingDataReason)
    return { verdict: missingDataReason, summary: `${NO_SESSIONS_MESSAGE} So nothing shows that it works.` };
  if (failureCount > 0) return { verdict: 'failing', summary: `${formatPlural(failureCount, 'check')} failed.` };
  if (warningCount > 0)
    return { verdict: 'warnings', summary: `No check failed, but see ${formatPlural(warningCount, 'warning')}.` };
  return { verdict: 'working', summary: "Dogear finds and understands this project's logs." };
}
