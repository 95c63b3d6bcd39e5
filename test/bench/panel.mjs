// The panel's speed, in real VS Code on the packaged extension.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Project, specFile, tasksOf } from '../editor/support/project.mjs';
import { startServer } from '../editor/support/server.mjs';
import { packageExtension } from '../editor/support/vsix.mjs';
import { EditorWindow } from '../editor/support/window.mjs';

const EVENTS = 20;
const LINES_PER_SECOND = 100;
const IDLE_MS = 5000;
/** In each workspace. */
const ACTIVATIONS = 3;

const medianOf = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Each figure is `{ name, value, unit }`, with `limit` where it has a target. */
export async function benchPanel() {
  const { vsix, folder } = packageExtension();
  const server = await startServer({ vsix });
  try {
    const small = await measure(server, path.join(folder, 'dist/cli.js'), 10);
    const large = await measure(server, path.join(folder, 'dist/cli.js'), 1000);
    const alone = await activationsAlone(server);
    return [
      { name: 'Journal event to screen, median, 10 tasks', value: small.eventMs, unit: 'ms', limit: 100 },
      { name: 'Journal event to screen, median, 1,000 tasks', value: large.eventMs, unit: 'ms', limit: 100 },
      { name: 'The same, 1,000 tasks against 10', value: +(large.eventMs / small.eventMs).toFixed(2), unit: 'times' },
      { name: 'Tasks of the page over 50 ms, 1,000 tasks', value: large.longTasks.length, unit: 'tasks', limit: 0 },
      { name: 'Activation, median', value: medianOf(alone), unit: 'ms', limit: 50 },
      {
        name: 'The same at start-up, with others',
        value: medianOf([...small.activations, ...large.activations]),
        unit: 'ms',
      },
      { name: 'Messages and redraws in 5 idle seconds', value: large.idleWork, unit: 'times', limit: 0 },
    ];
  } finally {
    await server.close();
  }
}

async function measure(server, cli, taskCount) {
  const titles = Array.from({ length: taskCount }, (_, index) => `Add part ${index + 1} of the catalogue`);
  const project = new Project(server, `tasks-${taskCount}`, {
    files: { [specFile('catalogue')]: tasksOf(...titles) },
    script: { 'builder 1.1': [{ hold: 'never', linesPerSecond: LINES_PER_SECOND }] },
  });
  const place = { cwd: project.root, env: server.env };
  const command = (name) => promisify(execFile)(process.execPath, [cli, name], place);
  const window = await EditorWindow.open(server, project.root);
  await window.showPanel();
  await window.button('Start Ralph Loop').waitFor();

  // Outside the editor, whose terminal shares the page's thread here and would be counted with it.
  const runner = spawn(process.execPath, [cli, 'run'], { ...place, stdio: 'ignore' });
  const ended = once(runner, 'exit');
  server.processes.add(runner.pid);
  await window.card.getByText(/module-[2-9]\d\d/).waitFor();
  await window.panel.evaluate(observe);
  for (let event = 0; event < EVENTS; event++) {
    await command(event % 2 === 0 ? 'pause' : 'resume');
    await window.panel.waitForFunction((count) => globalThis.seen.painted.length > count, event);
    await window.panel.evaluate(() => document.querySelector('.tree').scrollBy(0, 900));
  }
  const { painted, longTasks } = await window.panel.evaluate(() => globalThis.seen);
  const written = [...project.events('pause-requested'), ...project.events('resumed')].map(({ at }) => Date.parse(at));
  const delays = written.sort().map((at, index) => painted[index] - at);
  await assertLongTasksAreSeen(window.panel);

  await command('stop');
  await ended;
  await window.card.getByText(/^Stopped ·/).waitFor();
  const idleWork = await workWhileIdle(window.panel);
  const activations = [await activationOf(window)];
  while (activations.length < ACTIVATIONS) {
    await window.reload();
    activations.push(await activationOf(window));
  }
  await window.page.close();
  return { eventMs: medianOf(delays), longTasks, idleWork, activations };
}

/** Runs in the page. A task that is queued from an animation frame runs once that frame has been painted. */
function observe() {
  const seen = (globalThis.seen = { painted: [], longTasks: [] });
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => seen.painted.push(Date.now())))).observe(
    document.querySelector('[role=status]'),
    { characterData: true, childList: true, subtree: true },
  );
  new PerformanceObserver((list) => seen.longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
}

/** A count of none means something only if a long task would have been counted. */
async function assertLongTasksAreSeen(panel) {
  await panel.evaluate(() => {
    globalThis.seen.longTasks = [];
    setTimeout(() => {
      for (const end = performance.now() + 80; performance.now() < end;);
    });
  });
  await panel.waitForFunction(() => globalThis.seen.longTasks.length > 0);
}

async function workWhileIdle(panel) {
  // The reports that a run writes as it ends are news too.
  await sleep(2000);
  return panel.evaluate(async (ms) => {
    let count = 0;
    addEventListener('message', () => count++);
    const everything = { attributes: true, characterData: true, childList: true, subtree: true };
    new MutationObserver(() => count++).observe(document.querySelector('main'), everything);
    await new Promise((resolve) => setTimeout(resolve, ms));
    return count;
  }, IDLE_MS);
}

/**
 * The editor starts its clock for every extension of a batch before it loads the first, so at start-up the figure has
 * the loading of Git and GitHub in it. Where there is no spec, the panel wakes this one after all the others.
 */
async function activationsAlone(server) {
  const window = await EditorWindow.open(server, new Project(server, 'no-spec', { config: null }).root);
  const activations = [];
  while (activations.length < ACTIVATIONS) {
    await window.command('Developer: Show Running Extensions');
    const entries = window.page.locator('.runtime-extensions-editor .monaco-list-row');
    // It is among those that wait for the end of start-up.
    await entries.filter({ hasText: 'Merge Conflict' }).getByText(/\d+ms/).waitFor();
    assert.equal(await entries.filter({ hasText: 'Ralph Loop' }).count(), 0);
    await window.showPanel();
    activations.push(await activationOf(window));
    await window.command('View: Show Explorer');
    await window.page.locator('.explorer-folders-view').waitFor();
    await window.goTo(path.join(server.home, 'no-spec'));
  }
  await window.page.close();
  return activations;
}

/** As the editor itself has timed it. */
async function activationOf(window) {
  await window.command('Developer: Show Running Extensions');
  const entry = window.page.locator('.runtime-extensions-editor .monaco-list-row', { hasText: 'Ralph Loop' });
  return Number(/(\d+)ms/.exec(await entry.locator('.activation-time').innerText())[1]);
}
