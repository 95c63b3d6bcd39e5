// A scripted coding agent. Its argument is a folder that holds its script, and in which it leaves its prompts.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder] = process.argv.slice(2);
const { RALPH_LOOP_ROLE: role, RALPH_LOOP_TASK: task, RALPH_LOOP_ATTEMPT: attempt } = process.env;
const turn = `${role} ${task}.${attempt}`;
const prompt = fs.readFileSync(0, 'utf8');
fs.appendFileSync(path.join(folder, 'turns'), `${turn}\n`);
fs.writeFileSync(path.join(folder, turn), prompt);

const USUAL = {
  builder: [{ write: { [`task-${task}.txt`]: `Attempt ${attempt}\n` } }, { say: `Task ${task} is implemented.` }],
  reviewer: [{ call: 'ralph_loop_dock', with: { approved: true, feedback: 'The criteria are met.' } }],
};
const script = JSON.parse(fs.readFileSync(path.join(folder, 'script.json'), 'utf8'));

for (const step of (script[turn] ?? ['usual']).flatMap((each) => (each === 'usual' ? USUAL[role] : each))) {
  if (step.say) console.log(step.say);
  for (const [file, content] of Object.entries(step.write ?? {})) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (content === null) fs.rmSync(file);
    else fs.writeFileSync(file, content);
  }
  for (let line = 1; step.hold && !fs.existsSync(path.join(folder, step.hold)); line++) {
    // A test that has failed removes the folder, and leaves no agent waiting.
    if (!fs.existsSync(folder)) process.exit(1);
    if (step.linesPerSecond) console.log(`Reading src/module-${line}.ts`);
    await sleep(1000 / (step.linesPerSecond ?? 20));
  }
  if (step.call) await call(step.call, step.with);
  if (step.exit) process.exit(step.exit);
}

async function call(name, args) {
  const { Client, StreamableHTTPClientTransport } = await import('@modelcontextprotocol/client');
  const client = new Client({ name: 'scripted', version: '1.0.0' });
  const requestInit = { headers: { authorization: `Bearer ${process.env.RALPH_LOOP_MCP_TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(process.env.RALPH_LOOP_MCP_URL), { requestInit }));
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(JSON.stringify(result.content));
  await client.close();
}
