// How much of a builder's prompt is the start of the one before, and so can come from a provider's cache.
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/dependencies.mjs';
import { median } from './rounds.mjs';
import { inSandbox } from './sandbox.mjs';
import { ralphLoop } from './tools.mjs';

/** The demo's spec has requirements, a design and steering files. */
const DEMO = path.join(ROOT, 'demo', 'project', '_kiro');
const tool = ralphLoop('split-the-bill');

export function benchPrefix() {
  return inSandbox({ files: tool.files({ tasks: 0 }) }, async (sandbox) => {
    fs.cpSync(DEMO, sandbox.path('.kiro'), { recursive: true });
    const record = path.join(sandbox.base, 'prompts');
    sandbox.setAgent({ prompts: record });
    await sandbox.time(tool.command({}));
    // One character for each byte.
    const prompts = fs.readFileSync(record, 'latin1').split('\0').slice(0, -1);
    const shares = prompts.slice(1).map((prompt, index) => sharedLength(prompts[index], prompt) / prompt.length);
    return [
      { name: "Builder's prompt, median", value: median(prompts.map(({ length }) => length)) / 1000, unit: 'kB' },
      { name: "Share that is the same prefix as the previous task's", value: 100 * median(shares), unit: '%' },
    ];
  });
}

function sharedLength(first, second) {
  let length = 0;
  while (length < second.length && first[length] === second[length]) length++;
  return length;
}
