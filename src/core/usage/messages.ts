/** The wording does not claim that no session exists, because logs may be stored elsewhere or may have been erased. */
export const NO_SESSIONS_MESSAGE = 'Dogear knows of no agent session in this project.';

export const PARTIAL_COUNTS_MESSAGE = 'Counts are partial until the import ends.';
