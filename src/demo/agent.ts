// The demo's agent: a script, with no model. It goes by the files as they stand and not by the attempt's number, so
// the story still holds after a stop, an undo or a person's rejection.
import { text } from 'node:stream/consumers';
import { GOAL, SCOUT_ROLES } from './scout';
import { SCRIPT } from './script';
import { build, review } from './tasks';
import { askPerson } from './tools';

main().catch((error: unknown) => {
  console.error(`The demo's agent failed: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
});

async function main(): Promise<void> {
  const { RALPH_LOOP_ROLE: role = '', RALPH_LOOP_TASK: id } = process.env;
  const playInScoutLoop = SCOUT_ROLES[role];
  if (!playInScoutLoop) throw new Error('Only Ralph Loop starts it. Run "ralph-loop demo".');
  const prompt = await text(process.stdin);
  const task = SCRIPT.find((each) => each.id === id && prompt.includes(each.title));
  if (task && role === 'builder') return build(task);
  if (task && role === 'reviewer') return review(task);
  if (prompt.split('\n').some((line) => line.replace(/\.?\s*$/, '') === GOAL)) return playInScoutLoop();
  return askPerson(
    `The demo's agent is a script. It has lines only for the sample's tasks, and for the goal "${GOAL}". Choose a real agent with --agent.`,
  );
}
