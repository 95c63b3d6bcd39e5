// The demo's builder and reviewer, on the tasks of the sample's spec.
import fs from 'node:fs';
import { hasVersion, say, versionOf, write } from './actions';
import type { ScriptedTask } from './script';
import { askPerson, callTool, giveVerdict } from './tools';

export async function build({ id, file, plan, pattern, mistake }: ScriptedTask): Promise<void> {
  if (!fs.existsSync(file)) {
    await say(plan);
    await write(versionOf(id, 'first'));
    if (pattern) await callTool('ralph_loop_pattern', { pattern });
  } else if (mistake && hasVersion(versionOf(id, 'first'), file)) {
    await say(mistake.diagnosis);
    await callTool('ralph_loop_learn', mistake.correction);
    await write(versionOf(id, 'fixed'));
  } else {
    await say(`${file} is written already. A real agent would act on your feedback here, which a script cannot.`);
  }
}

export async function review({ id, file, mistake, approval }: ScriptedTask): Promise<void> {
  await say(`Reading ${file} against the task.`);
  if (hasVersion(versionOf(id, mistake ? 'fixed' : 'first'), file)) return giveVerdict(true, approval);
  if (mistake && hasVersion(versionOf(id, 'first'), file)) return giveVerdict(false, mistake.rejection);
  return askPerson(`${file} is not as the demo wrote it, and a script cannot review that. Please do.`);
}
