/** Returns the inverse document frequency, scaled to 1 for a term that occurs in exactly one of `docCount` docs. */
export const computeNormalizedIdf = (docCount: number, docFrequency: number): number =>
  Math.log1p(docCount / docFrequency) / Math.log1p(docCount);
