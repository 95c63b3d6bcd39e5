import type { ChildProcessWithoutNullStreams } from 'node:child_process';

const resting = new Set<ChildProcessWithoutNullStreams>();
let endsWithProcess = false;

/** A child that serves one request after another. At rest it neither keeps this process alive nor outlives it. */
export class Standby {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly idle: { ms: number; then: () => void },
  ) {
    child.stdin.on('error', () => undefined);
    child.on('exit', () => resting.delete(child));
    // If this process is killed, they end when their input does.
    if (!endsWithProcess) process.once('exit', () => resting.forEach((each) => each.kill('SIGKILL')));
    endsWithProcess = true;
  }

  work(): void {
    clearTimeout(this.timer);
    resting.delete(this.child);
    for (const handle of this.handles()) handle.ref();
  }

  rest(): void {
    this.timer = setTimeout(this.idle.then, this.idle.ms).unref();
    resting.add(this.child);
    for (const handle of this.handles()) handle.unref();
  }

  /** Its pipes are sockets. */
  private handles(): Pick<NodeJS.RefCounted, 'ref' | 'unref'>[] {
    const { child } = this;
    return [child, child.stdin, child.stdout, child.stderr] as unknown as NodeJS.RefCounted[];
  }
}
