/**
 * Returns a function that starts each `operation` after the previous one has settled, whether it was fulfilled or
 * rejected.
 */
export function createSerialQueue(): <T>(operation: () => Promise<T>) => Promise<T> {
  let queueTail: Promise<unknown> = Promise.resolve();
  return (operation) => {
    const result = queueTail.then(operation);
    queueTail = result.catch(() => {});
    return result;
  };
}
