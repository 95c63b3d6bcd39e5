import { Writable } from 'node:stream';
import type { Tree } from '../../core/evidence';
import { writeDiff } from '../../git/patches';
import { LineSplitter } from '../../process/lines';
import { diffLineParser, type ParsedLine } from '../../text/diff';
import { print, type Style } from './print';
import { writeOutput } from './stdout';

const STYLES: Record<ParsedLine['kind'], Style> = {
  file: 'bold',
  meta: 'bold',
  hunk: 'cyan',
  added: 'green',
  removed: 'red',
  same: 'plain',
  note: 'plain',
};

/** A pipe gets the diff byte for byte, so that `git apply` takes it. A terminal gets it sanitised and in colour. */
export async function printDiff(root: string, [from, to]: [Tree, Tree]): Promise<void> {
  const parse = diffLineParser();
  const lines = new LineSplitter((line) => print([STYLES[parse(line).kind], line]));
  const sink = new Writable({
    write(chunk: Buffer, _encoding, done): void {
      if (process.stdout.isTTY) lines.push(chunk);
      // A reader that has gone is no error, and git must still be read to its end.
      writeOutput(process.stdout.isTTY ? '' : chunk, done);
    },
  });
  await writeDiff(root, from, to, sink);
  await new Promise((resolve) => sink.end(resolve));
  lines.end();
}
