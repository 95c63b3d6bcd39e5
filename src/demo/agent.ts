// The demo's builder and reviewer: a script, with no model. It goes by the files as they stand and not by the attempt's
// number, so the story still holds after a stop, an undo or a person's rejection.
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SCRIPT, type ScriptedTask } from './script';
import { callTool } from './tools';

type Version = 'first' | 'mended';

const WORK = path.join(__dirname, 'demo-work');
/** The pause after each line, which lets a person follow. */
const PACE_MS = Number(process.env.RALPH_LOOP_DEMO_PACE_MS ?? 500);

main().catch((error: unknown) => {
  console.error(`The demo's agent failed: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});

async function main(): Promise<void> {
  const { RALPH_LOOP_ROLE: role, RALPH_LOOP_TASK: id } = process.env;
  if (role !== 'builder' && role !== 'reviewer')
    throw new Error('It only builds and reviews the sample of "ralph-loop demo". Choose a real agent with --agent.');
  const prompt = await text(process.stdin);
  const task = SCRIPT.find((each) => each.id === id && prompt.includes(each.title));
  if (task) return role === 'builder' ? build(task) : review(task);
  return callTool('ralph_loop_dock', {
    approved: false,
    feedback:
      "BLOCKED: The demo's agent is a script, and has no lines for this task. Choose a real agent with --agent.",
  });
}

async function build(task: ScriptedTask): Promise<void> {
  if (!fs.existsSync(task.file)) {
    await say(task.plan);
    await write(task, 'first');
    if (task.pattern) await callTool('ralph_loop_pattern', { pattern: task.pattern });
  } else if (task.mistake && holds(task, 'first')) {
    await say(task.mistake.diagnosis);
    await callTool('ralph_loop_learn', task.mistake.correction);
    await write(task, 'mended');
  } else {
    await say(`${task.file} is written already. A real agent would act on your feedback here, which a script cannot.`);
  }
}

async function review(task: ScriptedTask): Promise<void> {
  await say(`Reading ${task.file} against the task.`);
  const verdict = (approved: boolean, feedback: string): Promise<void> =>
    callTool('ralph_loop_dock', { approved, feedback });
  if (holds(task, task.mistake ? 'mended' : 'first')) return verdict(true, task.approval);
  if (task.mistake && holds(task, 'first')) return verdict(false, task.mistake.rejection);
  return verdict(
    false,
    `BLOCKED: ${task.file} is not as the demo wrote it, and a script cannot judge that. Please do.`,
  );
}

async function write({ id }: ScriptedTask, version: Version): Promise<void> {
  const source = path.join(WORK, id, version);
  for (const folder of fs.readdirSync(source)) {
    fs.mkdirSync(folder, { recursive: true });
    for (const name of fs.readdirSync(path.join(source, folder))) {
      fs.writeFileSync(path.join(folder, name), fs.readFileSync(path.join(source, folder, name)));
      await say(`Wrote ${folder}/${name}`);
    }
  }
}

function holds({ id, file }: ScriptedTask, version: Version): boolean {
  const read = (from: string): string => fs.readFileSync(from, 'utf8').replaceAll('\r\n', '\n');
  return fs.existsSync(file) && read(file) === read(path.join(WORK, id, version, file));
}

async function say(line: string): Promise<void> {
  console.log(`[demo script] ${line}`);
  await sleep(PACE_MS);
}
