// How samples are taken and summed up.

/** Noise is a small part of a run this long, so it is taken once. */
const LONG_MS = 30_000;

/**
 * Runs each trial in turn, `rounds` times over, and gives the least values of each. A trial is `{ tool, take }`, and
 * `take` gives an object of numbers, with its time as `ms`. That of a peer that never finishes is empty.
 */
export async function bestOf(rounds, trials) {
  const samples = trials.map(() => []);
  const isLong = new Set();
  for (let round = 0; round < rounds; round++) {
    for (const [index, { tool, take }] of trials.entries()) {
      if (isLong.has(index)) continue;
      try {
        const sample = await take();
        samples[index].push(sample);
        if (sample.ms > LONG_MS) isLong.add(index);
      } catch (error) {
        if (!tool?.isPeer) throw error;
        console.error(`A run of ${tool.name} does not count. ${error.message}`);
      }
    }
  }
  return samples.map(leastOf);
}

function leastOf(samples) {
  const keys = Object.keys(samples[0] ?? {});
  return Object.fromEntries(keys.map((key) => [key, Math.min(...samples.map((sample) => sample[key]))]));
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
