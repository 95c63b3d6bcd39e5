import { spawn } from 'node:child_process';
import { FIX_DISK, messageOf, UserError } from '../core/errors';
import { duration } from '../text/format';
import { type Cut, DEFAULT_LIMIT_MS, limitTime } from './time-limit';

export interface GitOptions {
  input?: string | Buffer;
  /** A private index, in place of the person's. */
  index?: string;
  env?: Record<string, string>;
  /** Exit codes other than 0 that do not mean a failure. */
  allow?: number[];
  /** The output goes to this stream instead of the result, so that it need not fit in memory. */
  sink?: NodeJS.WritableStream;
  limitMs?: number;
}

export interface GitResult {
  code: number;
  stdout: Buffer;
}

/** These override user settings that would change what git does to a private index, or make it fail. */
const CONFIG_OVERRIDES = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
  'core.sparseCheckout=false',
  'core.quotePath=false',
  'core.hooksPath=/dev/null',
];
const ENVIRONMENT = { GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
const MAX_STDERR = 4000;

export function runGit(root: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const { input, index, env, allow, sink, limitMs = DEFAULT_LIMIT_MS } = options;
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...CONFIG_OVERRIDES.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: root,
      env: { ...process.env, ...ENVIRONMENT, ...(index && { GIT_INDEX_FILE: index }), ...env },
      windowsHide: true,
      // Ctrl+C goes to the terminal's whole process group, and the runner still needs git while it stops.
      detached: process.platform !== 'win32',
    });
    child.on('error', (error) => reject(gitFailed(args, messageOf(error))));
    limitTime(child, limitMs, (cut) => reject(gitWasCut(args, cut, limitMs)));
    const chunks: Buffer[] = [];
    let stderr = '';
    if (sink) child.stdout.pipe(sink, { end: false });
    else child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-MAX_STDERR)));
    child.stdin.on('error', () => undefined).end(input);
    child.on('close', (code, signal) => {
      if (code !== null && (code === 0 || allow?.includes(code))) resolve({ code, stdout: Buffer.concat(chunks) });
      else reject(gitFailed(args, `${stderr.trim()} ${signal ?? ''}`.trim() || `it ended with ${String(code)}`));
    });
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

/** The fields that are not valid UTF-8. Once decoded, such a path no longer names its file. */
export function garbledFieldsOf(output: Buffer): string[] {
  if (!output.toString().includes('\uFFFD')) return [];
  const fields = fieldsOf(output.toString('latin1')).map((field) => Buffer.from(field, 'latin1'));
  return fields.filter((bytes) => !bytes.equals(Buffer.from(bytes.toString()))).map(String);
}

/** Input for a command that takes `-z`. */
export function zeroEnded(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

function gitWasCut([command = '']: string[], cut: Cut, limitMs: number): UserError {
  return new UserError(cut === 'stopped' ? 'stopped' : 'git-timed-out', {
    problem:
      cut === 'stopped'
        ? `It was stopped while it waited for "git ${command}".`
        : `"git ${command}" had not ended after ${duration(limitMs)}.`,
    nextSteps: ['See what git waits for, such as the passphrase of a signing key, then try again. No work is lost.'],
  });
}

function gitFailed(args: string[], detail: string): UserError {
  const isWrite =
    /no space left|quota exceeded|file too large|SIGXFSZ|read-only file system|unable to write|insufficient permission/i.test(
      detail,
    );
  return new UserError(isWrite ? 'write-failed' : 'git-failed', {
    problem: `"git ${args[0] ?? ''}" failed: ${detail}`,
    nextSteps: [isWrite ? FIX_DISK : 'Fix what git reports, then try again. No work is lost.'],
  });
}
