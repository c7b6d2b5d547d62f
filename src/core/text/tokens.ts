const BYTES_PER_TOKEN = 4;

/** Estimates the number of model tokens in UTF-8 text of `bytes` bytes. */
export const estimateTokens = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
