/**
 * How many microseconds a call takes.
 * @param {() => unknown} call
 */
export function timed(call) {
  const began = performance.now();
  call();
  return 1000 * (performance.now() - began);
}

/**
 * The value that `share` of the samples lie below.
 * @param {number[]} samples
 * @param {number} share
 */
export function quantile(samples, share) {
  return samples.toSorted((left, right) => left - right)[Math.floor(share * samples.length)];
}
