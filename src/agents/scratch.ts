import fs from 'node:fs';
import path from 'node:path';
import type { Launch } from './driver';

/** Settings go in a file where an agent takes one, since a `.cmd` shim on Windows garbles JSON in an argument. */
export function scratchFile({ scratch }: Launch, name: string, content: string | object): string {
  const file = path.join(scratch, name);
  fs.writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode: 0o600 });
  return file;
}
