// Lets the demo's agent print lines, and write or recognise the files in demo/work.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The pause after each line, which lets a person follow. */
const PACE_MS = Number(process.env.RALPH_LOOP_DEMO_PACE_MS ?? 500);

/** The sample project before any work. */
export const SAMPLE = path.join(__dirname, 'demo-project');

export function versionOf(work: string, version: 'first' | 'fixed'): string {
  return path.join(__dirname, 'demo-work', work, version);
}

export async function write(version: string): Promise<void> {
  for (const folder of fs.readdirSync(version)) {
    fs.mkdirSync(folder, { recursive: true });
    for (const name of fs.readdirSync(path.join(version, folder))) {
      fs.writeFileSync(path.join(folder, name), fs.readFileSync(path.join(version, folder, name)));
      await say(`Wrote ${folder}/${name}`);
    }
  }
}

/** Whether the file has the same text as in that version. */
export function hasVersion(version: string, file: string): boolean {
  const read = (from: string): string => fs.readFileSync(from, 'utf8').replaceAll('\r\n', '\n');
  return fs.existsSync(file) && read(file) === read(path.join(version, file));
}

export async function say(line: string): Promise<void> {
  console.log(`[demo script] ${line}`);
  await sleep(PACE_MS);
}
