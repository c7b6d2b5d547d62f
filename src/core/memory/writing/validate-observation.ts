import type { NewObservation } from './add-observation';

const MAX_SUMMARY_LENGTH = 500;
const MAX_OBSERVATION_LENGTH = 20_000;

/** Returns why `observation` cannot be stored, or `undefined` if it can. */
export function findObservationError(observation: NewObservation): string | undefined {
  const { summary } = observation;
  if (!summary.trim()) return 'An observation needs a summary.';
  if (summary.length > MAX_SUMMARY_LENGTH)
    return `The summary has ${summary.length} characters; the maximum is ${MAX_SUMMARY_LENGTH}.`;
  const { length } = JSON.stringify(observation);
  return length > MAX_OBSERVATION_LENGTH
    ? `The observation has ${length} characters; the maximum is ${MAX_OBSERVATION_LENGTH}.`
    : undefined;
}
