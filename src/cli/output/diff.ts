import { Writable } from 'node:stream';
import type { Tree } from '../../core/evidence';
import { writeDiff } from '../../git/patches';
import { LineSplitter } from '../../process/lines';
import { print, type Style } from './print';

const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', ' ': 'plain' };

/** Byte for byte into a pipe, so that `git apply` takes it. A terminal gets it in colour, and as plain text. */
export async function printDiff(root: string, [from, to]: [Tree, Tree]): Promise<void> {
  const lines = new LineSplitter((line) => print([STYLES[line[0] ?? ' '] ?? 'bold', line]));
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if (process.stdout.isTTY) lines.push(chunk);
      // A reader that has gone is no error, and git must still be read to its end.
      process.stdout.write(process.stdout.isTTY ? '' : chunk, () => done());
    },
  });
  await writeDiff(root, from, to, sink);
  await new Promise((resolve) => sink.end(resolve));
  lines.end();
}
