// Tasks and the person edit the same files in turn. Every line is unique and says who wrote it, so a model of who owns
// what needs no diff.
import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { benchWith, lines } from './workbench';

const SEED = Number(process.env.OWNERSHIP_SEED ?? 20_261_225);
const RUNS = Number(process.env.OWNERSHIP_RUNS ?? 30);
const FILES = ['one', 'two'];
const START = Array.from({ length: 6 }, (_, index) => `start ${index}`);

const edits = (maxLength) =>
  fc.array(
    fc.record({
      file: fc.constantFrom(...FILES),
      kind: fc.constantFrom('insert', 'replace', 'delete'),
      at: fc.nat(30),
    }),
    { minLength: 1, maxLength },
  );
/** A task is one or two builders. The person edits after each, and again after its tick. */
const task = fc.record({
  rounds: fc.array(fc.record({ builder: edits(3), person: edits(2) }), { minLength: 1, maxLength: 2 }),
  afterTick: edits(2),
});

/** A file's lines, each with the task that added it and the task that removed it. The person's removals are for good. */
class Model {
  files = Object.fromEntries(FILES.map((file) => [file, START.map((text) => ({ text }))]));
  #written = 0;

  texts = (file) => this.files[file].filter(({ removedBy }) => removedBy === undefined).map(({ text }) => text);

  /** Before a tick the person stays out of the task's own lines, where an edit would join its change. */
  edit({ file, kind, at }, { by, avoiding }) {
    const all = this.files[file];
    const present = all.filter(({ removedBy }) => removedBy === undefined);
    const place = at % (present.length + 1);
    const [previous, line] = [present[place - 1], present[place]];
    const isOwn = (each) => avoiding !== undefined && each?.addedBy === avoiding;
    if (kind === 'insert' ? isOwn(line) && isOwn(previous) : !line || isOwn(line)) return;
    // Deleting the last line between two of the task's would let a later insertion fall inside them.
    if (kind === 'delete' && isOwn(previous) && isOwn(present[place + 1])) return;
    const added = kind === 'delete' ? [] : [{ text: `${by ?? 'person'} ${++this.#written}`, addedBy: by }];
    all.splice(line ? all.indexOf(line) : all.length, 0, ...added);
    if (kind !== 'insert') line.removedBy = by ?? 'person';
  }

  undo(by) {
    for (const file of FILES) {
      this.files[file] = this.files[file].filter(({ addedBy }) => addedBy !== by);
      for (const line of this.files[file]) if (line.removedBy === by) line.removedBy = undefined;
    }
  }
}

test(
  'undo gives back exactly the lines of the others, or refuses and changes nothing',
  { timeout: 600_000 },
  async () => {
    const bench = benchWith();
    const seen = { undone: 0, refused: 0 };
    const linesOnDisk = (file) => bench.read(file).split('\n').slice(0, -1);

    const property = fc.asyncProperty(fc.array(task, { minLength: 1, maxLength: 3 }), async (tasks) => {
      const model = new Model();
      const play = (list, who = {}) => {
        for (const each of list) model.edit(each, who);
        for (const file of FILES)
          bench.write(
            file,
            model
              .texts(file)
              .map((text) => `${text}\n`)
              .join(''),
          );
        return bench.take();
      };
      const changes = [];
      let tree = await play([]);
      for (const [index, { rounds, afterTick }] of tasks.entries()) {
        const [by, spans] = [`task${index}`, []];
        for (const { builder, person } of rounds) {
          spans.push([tree, await play(builder, { by })]);
          tree = await play(person, { avoiding: by });
        }
        const change = await bench.measure(spans);
        expect(change.joined).toEqual([]);
        changes.unshift({ by, change });
        tree = await play(afterTick);
      }

      for (const { by, change } of changes) {
        const before = FILES.map(linesOnDisk);
        if ((await bench.undo(change)).length > 0) {
          expect(FILES.map(linesOnDisk)).toEqual(before);
          seen.refused++;
          return;
        }
        seen.undone++;
        model.undo(by);
        for (const [index, file] of FILES.entries()) {
          const now = linesOnDisk(file);
          // Where a line comes back beside one that was added since, either may be first.
          expect(now.toSorted()).toEqual(model.texts(file).toSorted());
          expect(now.filter((text) => before[index].includes(text))).toEqual(
            before[index].filter((text) => now.includes(text)),
          );
        }
      }
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });

    expect(seen.refused).toBeGreaterThan(0);
    expect(seen.undone).toBeGreaterThan(seen.refused);
  },
);

async function builtThenEdited(built, edited, start = lines()) {
  const bench = benchWith({ a: start });
  const before = await bench.take();
  bench.write('a', built);
  const spans = [[before, await bench.take()]];
  bench.write('a', edited);
  return { bench, change: await bench.measure(spans) };
}

test("an edit of the task's own line joins its change, and one of the next line does not", async () => {
  const { bench, change } = await builtThenEdited(lines('b task'), lines('b fixed', 'c mine'));

  expect(change).toMatchObject({ joined: ['a'], outside: ['a'] });
  await bench.commitTask(change);
  expect(bench.git('show', 'HEAD:a')).toBe(lines('b fixed').trimEnd());
  await bench.undo(change);
  expect(bench.read('a')).toBe(lines('c mine'));
});

test("a commit leaves out the person's earlier edit of the next line, and it stays staged", async () => {
  const bench = benchWith({ a: lines() });
  bench.write('a', lines('c mine', 'i mine'));
  bench.git('add', 'a');

  const { builtOn } = await bench.commitTask(
    await bench.task(() => bench.write('a', lines('b task', 'c mine', 'i mine'))),
  );

  expect([builtOn, bench.git('show', 'HEAD:a')]).toEqual([[], lines('b task').trimEnd()]);
  expect(bench.git('show', ':a')).toBe(lines('b task', 'c mine', 'i mine').trimEnd());
});

test('line ends, other encodings and a missing last line end come through byte for byte', async () => {
  const bytes = (text) => Buffer.from(text, 'latin1');
  const { bench, change } = await builtThenEdited(
    bytes('\xe9\r\ntask\r\nc'),
    bytes('\xe8\r\ntask\r\nmine'),
    bytes('\xe9\r\nb\r\nc'),
  );

  await bench.undo(change);

  expect(fs.readFileSync(bench.path('a'))).toEqual(bytes('\xe8\r\nb\r\nmine'));
});

test('an edit around a line that the task deleted is no edit of its lines', async () => {
  const { bench, change } = await builtThenEdited('a\nb\nd\n', 'a\nmine\n', 'a\nb\nc\nd\n');

  await bench.undo(change);

  expect([change.joined, bench.read('a')]).toEqual([[], 'a\nmine\nc\n']);
});
