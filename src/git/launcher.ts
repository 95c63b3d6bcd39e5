// Starting short commands from a waiting shell. Node starts a process by copying its own page tables, which takes longer
// than most of our git commands do, and longer still as a run's memory grows.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { singleQuoted } from '../text/shell-quote';
import { Standby } from './standby';

const SHELL = '/bin/sh';

const IDLE_MS = 10_000;

export interface Launch {
  command: string[];
  cwd: string;
  /** Beside the environment of this process. */
  env: Record<string, string>;
  input?: string | Buffer;
}

export interface Ended {
  code: number;
  stdout: Buffer;
  stderr: string;
}

const idle = new Set<Launcher>();

export function launch(job: Launch): Promise<Ended> {
  const environment = JSON.stringify(process.env);
  return ([...idle].find((each) => each.environment === environment) ?? new Launcher(environment)).run(job);
}

/** A format that makes `printf` write exactly these bytes. */
function formatOf(input: string | Buffer): string {
  const octal = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return singleQuoted(
    Buffer.from(input)
      .toString('latin1')
      .replace(/[^\w ./]/g, octal),
  );
}

class Launcher {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly standby: Standby;
  private onGone: ((error: Error) => void) | undefined;

  constructor(readonly environment: string) {
    // Ctrl+C goes to the terminal's whole process group, and the runner still needs git while it stops.
    this.child = spawn(SHELL, [], { cwd: '/', detached: true });
    this.standby = new Standby(this.child, { ms: IDLE_MS, then: () => this.close(new Error('it was idle')) });
    this.child.on('error', (error) => this.close(error)).on('close', () => this.close(new Error('its shell ended')));
  }

  async run({ command, cwd, env, input }: Launch): Promise<Ended> {
    idle.delete(this);
    this.standby.work();
    const mark = randomBytes(16).toString('hex');
    const variables = Object.entries(env).map(([name, value]) => `${name}=${singleQuoted(value)}`);
    const call = `(cd -P ${singleQuoted(cwd)} && export ${variables.join(' ')} && exec ${command.map(singleQuoted).join(' ')})`;
    const fed = input?.length ? `printf ${formatOf(input)} 2>/dev/null | ${call}` : `${call} </dev/null`;
    // In braces, so that a line that a crash cut short is never run.
    this.child.stdin.write(`{ ${fed}; printf '%03d${mark}' $?; printf '000${mark}' >&2; }\n`);
    const [stdout, stderr] = await Promise.race([
      Promise.all([readUpTo(this.child.stdout, mark), readUpTo(this.child.stderr, mark)]),
      new Promise<never>((_, reject) => (this.onGone = reject)),
    ]);
    this.standby.rest();
    idle.add(this);
    return {
      code: Number(stdout.subarray(-3)),
      stdout: stdout.subarray(0, -3),
      stderr: stderr.subarray(0, -3).toString(),
    };
  }

  private close(cause: Error): void {
    idle.delete(this);
    this.child.stdin.end();
    this.onGone?.(cause);
  }
}

/** All that comes before the mark, which is the last thing written. */
function readUpTo(stream: Readable, mark: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let tail = '';
  return new Promise((resolve) => {
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      tail = (tail + chunk.toString('latin1', Math.max(0, chunk.length - mark.length))).slice(-mark.length);
      if (tail !== mark) return;
      stream.off('data', take);
      resolve(Buffer.concat(chunks).subarray(0, -mark.length));
    };
    stream.on('data', take);
  });
}
