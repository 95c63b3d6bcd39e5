// How samples are taken and summed up.

/** Noise is a small part of a run this long, so it is taken once. */
const LONG_MS = 30_000;

/**
 * Runs the trials in turn, `rounds` times over, and gives the least values of each. A trial is a function that gives an
 * object of numbers, with its time as `ms`.
 */
export async function bestOf(rounds, trials) {
  const samples = trials.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, trial] of trials.entries()) {
      if (!samples[index].some(({ ms }) => ms > LONG_MS)) samples[index].push(await trial());
    }
  }
  return samples.map(leastOf);
}

function leastOf(samples) {
  const keys = Object.keys(samples[0]);
  return Object.fromEntries(keys.map((key) => [key, Math.min(...samples.map((sample) => sample[key]))]));
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
