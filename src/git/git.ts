import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { messageOf, UserError } from '../core/errors';
import { launch } from './launcher';

export interface GitOptions {
  input?: string | Buffer;
  /** A private index, in place of the person's. */
  index?: string;
  env?: Record<string, string>;
  /** Exit codes other than 0 that are an answer and no error. */
  allow?: number[];
  /** Takes the output in place of the result, so that it need not fit in memory. */
  sink?: NodeJS.WritableStream;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

/** Settings of the user's that would change what plumbing does to a private index, or make it fail. */
const NEUTRAL = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  'core.sparseCheckout=false',
  'core.quotePath=false',
  'core.hooksPath=/dev/null',
];
const MAX_STDERR = 4000;
const MAX_LAUNCHED_INPUT = 64 * 1024;
/** A shell adds this to the number of the signal that ended a command. */
const SIGNALLED = 128;

function commandOf(args: string[], options: GitOptions): { args: string[]; env: Record<string, string> } {
  return {
    args: [...NEUTRAL.flatMap((setting) => ['-c', setting]), ...args],
    env: {
      GIT_LITERAL_PATHSPECS: '1',
      GIT_OPTIONAL_LOCKS: '0',
      LC_ALL: 'C',
      ...(options.index && { GIT_INDEX_FILE: options.index }),
      ...options.env,
    },
  };
}

export function spawnGit(root: string, given: string[], options: GitOptions = {}): ChildProcessWithoutNullStreams {
  const { args, env } = commandOf(given, options);
  return spawn('git', args, {
    cwd: root,
    env: { ...process.env, ...env },
    windowsHide: true,
    // Ctrl+C goes to the terminal's whole process group, and the runner still needs git while it stops.
    detached: process.platform !== 'win32',
  });
}

export async function runGit(root: string, given: string[], options: GitOptions = {}): Promise<GitResult> {
  const { args, env } = commandOf(given, options);
  const { input, sink, allow } = options;
  const isSmall = !sink && (input?.length ?? 0) <= MAX_LAUNCHED_INPUT && process.platform !== 'win32';
  const running = isSmall
    ? launch({ command: ['git', ...args], cwd: root, env, input })
    : runDirectly(root, given, options);
  const { code, stdout, stderr } = await running.catch((error: unknown) =>
    Promise.reject(gitFailed(given, messageOf(error))),
  );
  if (code === 0 || allow?.includes(code)) return { code, stdout, stderr };
  const signal = Object.entries(constants.signals).find(([, number]) => number === code - SIGNALLED)?.[0];
  throw gitFailed(
    given,
    [stderr.slice(-MAX_STDERR).trim(), signal ?? []].flat().join(' ').trim() || `it ended with ${code}`,
  );
}

function runDirectly(root: string, args: string[], options: GitOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGit(root, args, options);
    const chunks: Buffer[] = [];
    let stderr = '';
    if (options.sink) child.stdout.pipe(options.sink, { end: false });
    else child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-MAX_STDERR)));
    child.stdin.on('error', () => undefined).end(options.input);
    child.on('error', reject);
    child.on('close', (code, signal) =>
      resolve({
        code: code ?? SIGNALLED + constants.signals[signal ?? 'SIGKILL'],
        stdout: Buffer.concat(chunks),
        stderr,
      }),
    );
  });
}

/** The output as text, without its last line feed. */
export async function git(root: string, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(root, args, options)).stdout.toString().replace(/\n$/, '');
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

/** Those of the fields that are not UTF-8, and so name no file once they are text. */
export function garbledFieldsOf(output: Buffer): string[] {
  if (!output.toString().includes('\uFFFD')) return [];
  const fields = fieldsOf(output.toString('latin1')).map((field) => Buffer.from(field, 'latin1'));
  return fields.filter((bytes) => !bytes.equals(Buffer.from(bytes.toString()))).map(String);
}

/** Input for a command that takes `-z`. */
export function zeroEnded(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

export function gitFailed(args: string[], detail: string): UserError {
  const isWrite =
    /no space left|quota exceeded|file too large|SIGXFSZ|read-only file system|unable to write|insufficient permission/i.test(
      detail,
    );
  return new UserError(isWrite ? 'write-failed' : 'git-failed', {
    problem: `"git ${args[0] ?? ''}" failed: ${detail}`,
    nextSteps: [
      isWrite
        ? 'Free some disk space or mend the permissions, then run the command again.'
        : 'Mend what git reports, then run the command again. It goes on from where it was.',
    ],
  });
}
