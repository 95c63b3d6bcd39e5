// What a reader should know of a task before trusting it.
import type { Work } from '../../core/state';
import { changeOf } from '../../core/tasks';
import { codeSpan } from '../../text/escape-markdown';
import type { CheckReport, Standing } from './types';

export function concernsOf(
  name: string,
  standing: Standing,
  work: Work | undefined,
  checks: readonly CheckReport[],
): string[] {
  const flaky = checks.filter(({ status }) => status === 'flaky');
  return [
    // First, as a long reason is cut short in a list.
    ...(work?.worktree && standing !== 'running' && changeOf(work)?.fileCount ? [inWorktree(name)] : []),
    ...aboutStanding(standing, work, checks),
    ...(standing === 'handed-back' ? (work?.tick?.handbacks ?? []) : []).map(
      ({ name, title, reason }) => `${name} "${title}" is left to a person: ${reason}`,
    ),
    ...((work && changeOf(work)?.flags) ?? []).map(({ message }) => `Flagged: ${message}`),
    ...(flaky.length > 0 ? [`Flaky: ${commandsOf(flaky)} failed, then passed when run again.`] : []),
    ...(work?.tick && wasUnreviewed(work) ? ['A person approved it after the reviewer had given no verdict.'] : []),
    ...(work?.tick?.editedSince ? ['Other files were edited after its checks had run.'] : []),
  ];
}

function wasUnreviewed({ attempts }: Work): boolean {
  const attempt = attempts.at(-1);
  return attempt !== undefined && attempt.silentReviews > 0 && !attempt.review;
}

function inWorktree(name: string): string {
  const command = `ralph-loop diff --task ${name.replace(/^#/, '')}`;
  return `Its change is in a worktree, and not in the working tree: ${codeSpan(command)} prints it.`;
}

function aboutStanding(standing: Standing, work: Work | undefined, checks: readonly CheckReport[]): string[] {
  switch (standing) {
    case 'unverified':
    case 'forced':
    case 'handed-back': {
      const red = commandsOf(checks.filter(({ status }) => status === 'red' || status === 'timeout'));
      if (work?.tick?.forced) return [`A person approved it while ${red} failed.`];
      if (work?.tick?.verified) return [];
      return [red ? `Ticked while ${red} failed, as it was known or meant to.` : 'Ticked with no check to run.'];
    }
    case 'by-hand':
      return ['Its box was ticked outside the loop, so no check or review stands behind it.'];
    case 'skipped':
      return ['A person passed over it, and it is still open.'];
    case 'blocked':
      return work?.block ? [work.block.reason] : [];
    case 'awaiting-review':
      return ["It waits for a person's verdict."];
    default:
      return [];
  }
}

const commandsOf = (checks: readonly CheckReport[]): string =>
  checks.map(({ command }) => codeSpan(command)).join(', ');
