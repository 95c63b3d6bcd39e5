// When another attempt cannot be expected to help.
import type { AgentRun, Attempt, Block, Run, Work } from '../state';

export const SAME_FAILURE_LIMIT = 3;
/** How often a role may end with no answer before a person is asked. */
export const MAX_SILENT_RUNS = 2;

export function blockAfterFailure({ settings }: Run, { attempts, failures }: Work): Block | null {
  const attempt = attempts.at(-1);
  if (!attempt?.failure || failures.length === 0) return null;
  const last = `The last failure:\n\n${attempt.failure.feedback}`;

  const warned = attempts.at(-2);
  const kept = hardFlags(attempt).filter((flag) => warned && hardFlags(warned).some(({ id }) => id === flag.id));
  if (kept.length > 0) {
    const list = kept.map(({ message }) => `- ${message}`).join('\n');
    return { kind: 'flagged', reason: `Its change is still flagged, and only a person can approve it:\n${list}` };
  }
  const denied = attempt.agents.flatMap(({ role, end }) => (role === 'builder' ? (end?.forbidden ?? []) : []));
  if (denied.length > 0) {
    const calls = [...new Set(denied)].slice(0, 5).join('; ');
    const setting = 'If it needs that, widen "permissions" in .ralph-loop.json.';
    return { kind: 'denied', reason: `The attempt failed after the builder was denied: ${calls}. ${setting} ${last}` };
  }
  const recent = failures.slice(-SAME_FAILURE_LIMIT);
  if (recent.length === SAME_FAILURE_LIMIT && new Set(recent).size === 1) {
    return { kind: 'same-failure', reason: `It failed in the same way ${SAME_FAILURE_LIMIT} times in a row. ${last}` };
  }
  if (failures.length < settings.maxAttempts) return null;
  return {
    kind: 'attempts',
    reason: `${failures.length === 1 ? 'Its one attempt' : `All ${failures.length} attempts`} failed. ${last}`,
  };
}

function hardFlags({ failure, change }: Attempt): { id: string; message: string }[] {
  const flags = failure?.kind === 'flagged' ? (change?.flags ?? []) : [];
  return flags.filter(({ named }) => !named).map(({ kind, path, message }) => ({ id: `${kind} ${path}`, message }));
}

export function noVerdictBlock({ agents, change }: Attempt): Block {
  const reviews = agents.filter(({ role }) => role === 'reviewer').slice(-2);
  const empty = change?.fileCount === 0 ? 'The builder changed nothing. ' : '';
  return { kind: 'no-verdict', reason: empty + silenceOf('reviewer', 'verdict', reviews) };
}

/** Why two runs of a role gave no answer, as far as that is known. */
export function silenceOf(role: string, answer: string, runs: Pick<AgentRun, 'end'>[]): string {
  const problem = runs.some(({ end }) => end?.connected)
    ? `The ${role} ran twice and gave no ${answer}.`
    : `The ${role} ran twice and never connected to the dock, its MCP server. If MCP is switched off for this ` +
      'agent, set "mcp": false for it under "agents" in .ralph-loop.json.';
  const words = runs.at(-1)?.end?.message.trim();
  return `${problem}${words ? ` Its last words:\n\n${words}` : ''}`;
}
