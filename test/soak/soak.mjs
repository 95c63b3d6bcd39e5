// `npm run soak [-- --kills N --meddle N --seed N]`: kills the built runner at seeded moments and compares each resumed
// run with an undisturbed one. The seeds take the stories in turn. Then a person meddles with so many more runs.
import { parseArgs } from 'node:util';
import { STORIES } from './story.mjs';
import { trial, undisturbed } from './trial.mjs';
import { meddle } from './meddling.mjs';

const MAX_FAILURES = 10;

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '200' },
    meddle: { type: 'string', default: '30' },
    seed: { type: 'string', default: '1' },
  },
});
const [wanted, meddled, firstSeed] = [values.kills, values.meddle, values.seed].map(Number);
if (![wanted, meddled, firstSeed].every((number) => Number.isInteger(number) && number >= 0)) {
  console.error('--kills, --meddle and --seed take whole numbers.');
  process.exit(2);
}

const startedMs = Date.now();
const expected = [];
for (const name of wanted > 0 ? Object.keys(STORIES) : []) expected.push(await undisturbed(name));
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

for (let each = firstSeed; each < firstSeed + meddled && failed.length < MAX_FAILURES; each++) {
  try {
    console.log(`seed ${each}: no false tick and no lost line, with ${(await meddle(each)).join(', ')}`);
  } catch (error) {
    failed.push(each);
    console.error(error.message);
  }
}

const seconds = Math.round((Date.now() - startedMs) / 1000);
console.log(`\n${kills.length} kills, after ${new Set(kills).size} kinds of event, in ${seed - firstSeed} runs.`);
console.log(`${meddled} runs were meddled with. It all took ${seconds} s.`);
if (failed.length === 0) console.log('Every run kept its promises.');
else
  console.error(
    `Failed seeds: ${failed.join(', ')}. Repeat one with "npm run soak -- --kills 1 --meddle 1 --seed ${failed[0]}".`,
  );
process.exitCode = failed.length === 0 ? 0 : 1;
