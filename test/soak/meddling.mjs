// A person who rewrites and moves the spec, and edits the tasks' own file, while the built runner works.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Project, TASKS } from '../support/project.mjs';
import { append } from '../support/steps.mjs';
import { randomFrom } from './trial.mjs';

const DEEDS = ['regenerate', 'renumber', 'move', 'edit', 'edit'];
const MAX_RUNS = 15;
const MAX_RUN_MS = 120_000;
const MAX_EVENTS_BETWEEN = 8;

/**
 * Throws unless each ticked task was built under its own title, and the person's lines are all there, also
 * after every task is undone. Resolves to what the person did, each with the journal's last event at that moment.
 */
export async function meddle(seed) {
  const random = randomFrom(seed);
  const person = new Person();
  const project = new Project({
    tasks: person.list(),
    files: { 'shared.txt': 'start\n' },
    config: { commit: random() < 0.5 },
    script: { builder: [append('shared.txt', 'task {task}, attempt {attempt}\n')] },
  });
  try {
    await runToTheEnd(project, person, random);
    checkTicks(project, person);
    assert.deepEqual(missingFrom(project, person.lines), [], 'A line of the person is lost.');
    for (let undone = 0; (await project.cli('undo', person.taskFile)).code === 0; undone++)
      assert.ok(undone < 50, 'Undo does not end.');
    assert.deepEqual(missingFrom(project, person.linesOutsideBuilds), [], 'An undo took a line of the person.');
    return person.done;
  } catch (error) {
    error.message = `Seed ${seed}: ${person.done.join(', ')}\n${error.message}`;
    throw error;
  } finally {
    await project.dispose();
  }
}

async function runToTheEnd(project, person, random) {
  const deeds = DEEDS.map((deed) => ({ deed, order: random() })).sort((a, b) => a.order - b.order);
  for (let runs = 1; ; runs++) {
    const run = project.start('run', person.taskFile);
    for (const deadline = Date.now() + MAX_RUN_MS; !run.hasEnded && deeds.length > 0;) {
      const moment = project.events().length + 1 + Math.floor(random() * MAX_EVENTS_BETWEEN);
      while (!run.hasEnded && project.events().length < moment) {
        assert.ok(Date.now() < deadline, `The run hangs:\n${run.output}`);
        await delay(5);
      }
      await delay(random() ** 2 * 200);
      person.do(deeds.pop().deed, project);
    }
    const { code, output } = await run.ended;
    if (code === 0 && deeds.length === 0 && !project.marks(person.taskFile).includes(' ')) return;
    assert.ok([0, 2, 3, 4].includes(code) && runs < MAX_RUNS, `Run ${runs} exited with ${code}:\n${output}`);
    // The most careless reply to a task that is blocked because its text has gone.
    if (code === 3) await project.cli('approve', person.taskFile);
  }
}

function checkTicks(project, person) {
  const titleIn = (prompt) => /^# The task: .*\n+`+markdown\n(?:#.*\n|\n)*- \[ \] \d+\. (.*)/m.exec(prompt)?.[1];
  const built = project.prompts('builder').map(titleIn);
  for (const [, title] of project.read(person.taskFile).matchAll(/^- \[x\] \d+\. (.*)/gm))
    assert.ok(built.includes(title), `"${title}" is ticked, and builders were given only: ${built.join(', ')}`);
}

const missingFrom = (project, lines) => lines.filter((line) => !project.read('shared.txt').split('\n').includes(line));

class Person {
  taskFile = TASKS;
  done = [];
  lines = [];
  /** What is saved while a builder runs counts as its task's, and goes with that. */
  linesOutsideBuilds = [];
  #titles = 0;

  list() {
    return `# Plan\n\n${[1, 2, 3].map((id) => `- [ ] ${id}. Add part ${++this.#titles}\n`).join('')}`;
  }

  do(deed, project) {
    this.done.push(`${deed} after ${project.events().at(-1)?.type}`);
    this[deed](project);
  }

  /** The open tasks become other tasks, under the same numbers. */
  regenerate(project) {
    this.#rewrite(project, (text) =>
      text.replace(/^(- \[ \] \d+\. Add part) \d+/gm, (_, start) => `${start} ${++this.#titles}`),
    );
  }

  renumber(project) {
    this.#rewrite(project, (text) =>
      text.replace(/^(- \[.\]) (\d+)/gm, (_, box, id) => `${box} ${(Number(id) % 3) + 1}`),
    );
  }

  move(project) {
    const to = '.kiro/specs/store/tasks.md';
    fs.renameSync(project.path(path.dirname(this.taskFile)), project.path(path.dirname(to)));
    this.taskFile = to;
  }

  edit(project) {
    const isReviewing = () => {
      const last = project.events().findLast(({ type }) => type.startsWith('agent-'));
      return last?.type === 'agent-started' && last.role === 'reviewer' && last.at;
    };
    const [line, before] = [`person ${this.lines.length}`, isReviewing()];
    fs.appendFileSync(project.path('shared.txt'), `${line}\n`);
    this.lines.push(line);
    if (before && before === isReviewing()) this.linesOutsideBuilds.push(line);
  }

  /** In one step, as an editor saves. */
  #rewrite(project, change) {
    const draft = path.join(project.stage, 'draft');
    fs.writeFileSync(draft, change(project.read(this.taskFile)));
    fs.renameSync(draft, project.path(this.taskFile));
  }
}
