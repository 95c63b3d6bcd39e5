// Each chunk of a child's output is a buffer outside V8's heap. Left alone, V8 lets some 100 MB of dead ones gather.
import v8 from 'node:v8';
import vm from 'node:vm';

const MAX_BYTES = 4 * 1024 * 1024;
/** Short lines leave more garbage for each byte, and take longer to read. */
const SLOW = { bytes: 256 * 1024, ms: 100 };

let bytes = 0;
let collectedMs = 0;
let collect: (() => void) | undefined;

/** To be told of all output that is read. */
export function noteOutput(length: number): void {
  bytes += length;
  if (bytes < (performance.now() - collectedMs > SLOW.ms ? SLOW.bytes : MAX_BYTES)) return;
  bytes = 0;
  if (!collect) {
    // Millions of short lines would otherwise make V8 grow its young generation by some 40 MB.
    v8.setFlagsFromString('--semi-space-growth-factor=1');
    v8.setFlagsFromString('--expose-gc');
    collect = vm.runInNewContext('globalThis.gc ?? (() => undefined)') as () => void;
  }
  collect();
  collectedMs = performance.now();
}
