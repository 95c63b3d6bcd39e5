// The ways in which only a Scout loop ends.
import type { CheckResult } from '../evidence';
import { type Candidate, ROLE_TITLES, type Scout, type ScoutRole } from '../scout/state';
import { SAME_FAILURE_LIMIT, silenceOf } from './blocks';
import { end, type Step } from './step';

const ANSWERS: Record<ScoutRole, string> = { scout: 'findings', planner: 'plan', critic: 'verdict' };
const GO_ON = '"ralph-loop scout" goes on.';

export function endHalted({ kind, role, reason }: NonNullable<Scout['halt']>): Step {
  const who = `the ${ROLE_TITLES[role]}`;
  if (kind === 'question')
    return end(
      'blocked',
      `A question from ${who}: ${reason}`,
      `Answer with "ralph-loop reject --feedback TEXT". ${GO_ON}`,
    );
  return end(
    'blocked',
    `Files changed while ${who} ran, and it is meant to be read-only. Nothing was reverted.\n${reason}`,
    `Keep these edits if they are yours, and otherwise take them back. ${GO_ON}`,
  );
}

export function endSilent({ agents }: Scout, role: ScoutRole): Step {
  return end('blocked', silenceOf(ROLE_TITLES[role], ANSWERS[role], agents.slice(-2)), `${GO_ON} It tries again.`);
}

export function endForConsent({ command, caution }: { command: string; caution: string }): Step {
  return end(
    'blocked',
    `The Planner wants to verify the next change with this command, which has not been run:\n\n    ${command}\n\n${caution}`,
    `Allow it with "ralph-loop approve", or send the Planner back with "ralph-loop reject --feedback TEXT". ${GO_ON}`,
  );
}

export function endUnchanged({ candidates }: Scout): Step {
  if (candidates.length === 0) return end('idle', 'The Scout found nothing HIGH, and nothing was changed.', null);
  return end(
    'idle',
    'Nothing HIGH is to be worked on, and nothing was changed.',
    '"ralph-loop new <name> --deferred" makes a spec of the deferred candidates.',
  );
}

export function endOnSameFailure({ evidence }: Candidate): Step {
  return end(
    'blocked',
    `The work came back with the same failure ${SAME_FAILURE_LIMIT} times in a row:\n\n${evidence}`,
    `Mend it yourself, or steer the next attempt with "ralph-loop note --feedback TEXT". ${GO_ON}`,
  );
}

export function endOnKnownRed(red: CheckResult[]): Step {
  const commands = red.map(({ command }) => `"${command}"`).join(', ');
  return end(
    'blocked',
    `Every candidate is done and the Critic approves, but what was red at the start still is: ${commands}.`,
    `Mend that. ${GO_ON}`,
  );
}
