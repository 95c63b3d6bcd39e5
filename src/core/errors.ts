/** The exit codes of the command line. */
export const EXIT = { done: 0, failed: 1, refused: 2, personNeeded: 3, limit: 4, stopped: 130 } as const;

const EXIT_BY_CODE = {
  'bad-argument': EXIT.refused,
  'bad-config': EXIT.refused,
  'bad-spec': EXIT.refused,
  'no-spec': EXIT.refused,
  'no-git': EXIT.refused,
  'agent-not-found': EXIT.refused,
  'agent-choice': EXIT.refused,
  'run-is-live': EXIT.refused,
  'not-now': EXIT.refused,
  'person-needed': EXIT.personNeeded,
  stopped: EXIT.stopped,
  'bad-journal': EXIT.failed,
  'git-failed': EXIT.failed,
  'write-failed': EXIT.failed,
  internal: EXIT.failed,
} as const;

export type ErrorCode = keyof typeof EXIT_BY_CODE;

/** An error as it crosses from one process to another. */
export interface Problem {
  code: ErrorCode;
  problem: string;
  nextStep: string;
}

/** An error that says what happened and what to do. The CLI prints both; the editor picks a button by its code. */
export class UserError extends Error implements Problem {
  override readonly name = 'UserError';
  readonly problem: string;
  readonly nextStep: string;

  constructor(
    readonly code: ErrorCode,
    details: { problem: string; nextStep: string; cause?: unknown },
  ) {
    super(details.problem, { cause: details.cause });
    this.problem = details.problem;
    this.nextStep = details.nextStep;
  }
}

/** Goes by name, because each bundle holds its own copy of the class. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && error.name === 'UserError';
}

export function exitCodeOf({ code }: Problem): number {
  return EXIT_BY_CODE[code];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as ENOENT. */
export function systemCodeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

const WRITE_FAILURES = ['ENOSPC', 'EDQUOT', 'EROFS', 'EFBIG', 'EIO', 'EACCES', 'EPERM'];

/** Turns anything that was thrown into a cause and a next step. */
export function problemOf(error: unknown): Problem {
  if (isUserError(error)) return { code: error.code, problem: error.problem, nextStep: error.nextStep };
  if (WRITE_FAILURES.includes(systemCodeOf(error) ?? '')) {
    return {
      code: 'write-failed',
      problem: `A file could not be read or written: ${messageOf(error)}`,
      nextStep: 'Free some disk space or mend the permissions, then run the command again.',
    };
  }
  return {
    code: 'internal',
    problem: `Unexpected error: ${messageOf(error)}`,
    nextStep: 'Run the command again. If it comes back, set RALPH_LOOP_DEBUG=1 and report what it prints.',
  };
}
