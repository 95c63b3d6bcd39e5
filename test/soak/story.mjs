// The run that the soak interrupts. Every step gives the same result however often it is repeated.
import { Project, SPEC, TASKS } from '../support/project.mjs';
import { learn, reject, remove, sh, write } from '../support/steps.mjs';

const LIST = `# Implementation Plan

- [ ] 1. Add the cart
  - [ ] 1.1 Add items
  - [ ] 1.2 Remove items
- [ ] 2. Add the prices
- [ ] 3. Checkpoint - Ensure all tests pass
`;
const FEEDBACK = 'A negative price is accepted.';
const DAEMON = `node -e "require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).unref()"`;
const TICK_ALL = `sed 's/\\[ \\]/[x]/' ${TASKS} > "$STAGE/ticked" && mv "$STAGE/ticked" ${TASKS}`;

/** A red check, a lesson, false ticks, a daemon, a rejection and a checkpoint, among the person's uncommitted work. */
export function newStory({ commit }) {
  const project = new Project({
    tasks: LIST,
    config: { commit },
    files: { 'notes.txt': 'one\n', 'staged.txt': 'one\n', 'old.txt': 'old\n' },
    script: {
      'builder 1#1': [write('src/cart.txt', 'draft\n'), write('red', 'The cart is empty.\n'), sh(TICK_ALL)],
      'builder 1#2': [learn('an empty cart', 'a full cart'), write('src/cart.txt', 'cart\n'), sh('rm -f red old.txt')],
      'builder 2': [sh(DAEMON), write('src/prices.txt', 'attempt {attempt}\n'), write('draft', ''), remove('draft')],
      'reviewer 2#1': [reject(FEEDBACK)],
    },
  });
  project.writeAll({ 'notes.txt': 'one\ntwo\n', 'staged.txt': 'one\ntwo\n', 'untracked.txt': 'mine\n' });
  project.git('add', 'staged.txt');
  return project;
}

/** All that must be the same whether or not the run was killed on its way. */
export async function outcomeOf(project) {
  const files = project.files();
  for (const name of ['progress.md', 'specs_time.md'])
    files[`${SPEC}/${name}`] &&= withoutTimes(files[`${SPEC}/${name}`]);
  files[`${SPEC}/summary.html`] &&= 'written';
  const { state, tasks } = await project.status();
  const events = project.events();
  const isBuilderOf = (task) => (event) => event.type === 'agent-started' && event.task === task;
  // A runner that dies between starting an agent and writing to it leaves that one with no prompt at all.
  const retries = project
    .launches('builder')
    .filter(({ task, attempt, prompt }) => task === '2' && attempt === 2 && prompt);
  return {
    files,
    commits: project.git('log', '--format=%s %T'),
    status: project.git('status', '--porcelain'),
    staged: project.git('diff', '--cached'),
    state,
    tasks: tasks.map(({ id, state, attempts, verified }) => ({ id, state, attempts, verified })),
    verdicts: project.events('verdict').map(({ task, attempt, approved }) => ({ task, attempt, approved })),
    redone: events.filter(
      ({ type, task }, index) => type === 'task-ticked' && events.slice(index).some(isBuilderOf(task)),
    ),
    feedbackKept: retries.length > 0 && retries.every(({ prompt }) => prompt.includes(FEEDBACK)),
    processes: project.processes(),
  };
}

function withoutTimes(text) {
  return text.replace(/\d{4}-\d\d-\d\d[\dT :Z.]*|\d+:\d\d(:\d\d)?|(\d+(\.\d+)? ?(h|min|m|s|ms)\b ?)+/g, 'TIME');
}
