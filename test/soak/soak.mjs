// `npm run soak [-- --kills N --seed N]`: kills the built runner at seeded moments and compares each resumed run with
// an undisturbed one. The seeds take the stories in turn.
import { parseArgs } from 'node:util';
import { STORIES } from './story.mjs';
import { trial, undisturbed } from './trial.mjs';

const MAX_FAILURES = 10;

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const [wanted, firstSeed] = [Number(values.kills), Number(values.seed)];
if (![wanted, firstSeed].every((number) => Number.isInteger(number) && number > 0)) {
  console.error('--kills and --seed take whole numbers above 0.');
  process.exit(2);
}

const startedMs = Date.now();
const expected = [];
for (const name of Object.keys(STORIES)) expected.push(await undisturbed(name));
const kills = [];
const failed = [];
let seed = firstSeed;
for (; kills.length < wanted && failed.length < MAX_FAILURES; seed++) {
  try {
    const moments = await trial(seed, expected[seed % expected.length]);
    kills.push(...moments);
    console.log(`seed ${seed}: the same, killed after ${moments.join(', ') || 'no event'}`);
  } catch (error) {
    failed.push(seed);
    console.error(error.message);
  }
}

const seconds = Math.round((Date.now() - startedMs) / 1000);
console.log(
  `\n${kills.length} kills, after ${new Set(kills).size} kinds of event, in ${seed - firstSeed} runs and ${seconds} s.`,
);
if (failed.length === 0) console.log('Every run ended as an undisturbed one does, and left no process.');
else
  console.error(`Failed seeds: ${failed.join(', ')}. Repeat one with "npm run soak -- --kills 1 --seed ${failed[0]}".`);
process.exitCode = failed.length === 0 ? 0 : 1;
