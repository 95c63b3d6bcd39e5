// The tools of the Scout, the Planner and the Critic.
import * as z from 'zod';
import { planIteration, reportFindings, scoutDock } from '../../core/scout/dock';
import type { ScoutRole } from '../../core/scout/state';
import { oneLine } from '../../text/escape-markdown';
import type { Session } from '../session';
import { DOCK, follow, type Tool, tool, words } from './tool';

const MAX_CANDIDATES = 50;

const FINDINGS = {
  name: 'ralph_loop_findings',
  description: 'The Scout reports, once, what it found and what could be changed.',
  schema: z.object({
    summary: words('What stands between the code and the goal.'),
    candidates: z
      .array(
        z.object({
          title: words('One change, in one line.', 500),
          priority: z.enum(['HIGH', 'MEDIUM', 'LOW']),
          evidence: words('Files and lines, what happens there, and what the change would be.'),
          blocking: z.boolean().nullish().describe('The goal cannot be reached or verified before this is done.'),
        }),
      )
      .max(MAX_CANDIDATES),
  }),
};

const PLAN = {
  name: 'ralph_loop_plan',
  description: 'The Planner sets, once, what the next iteration does and how it is verified.',
  schema: z.object({
    candidate: z.int().describe("The candidate's position in the list, from 1."),
    target: words('What changes, how it behaves afterwards, and the test that shows it.'),
    verify: z
      .string()
      .max(2000)
      .nullish()
      .describe("One of the project's checks with plain arguments. Default: all the checks."),
    caution: z
      .string()
      .max(2000)
      .nullish()
      .describe('Only if verify needs credentials, costs money or destroys anything: what and why.'),
  }),
};

/** `checks` are the project's own. */
export function scoutTools(session: Session, role: ScoutRole, checks: readonly string[]): Tool[] {
  const verdict = tool(DOCK, (input) => follow(session, scoutDock(session.state, role, input)));
  if (role === 'critic') return [verdict];
  if (role === 'planner')
    return [tool(PLAN, (input) => follow(session, planIteration(session.state, input, checks))), verdict];
  const findings = tool(FINDINGS, ({ summary, candidates: given }) => {
    const candidates = given.map((each) => ({
      ...each,
      title: oneLine(each.title) || 'Untitled',
      blocking: each.blocking ?? false,
    }));
    return follow(session, reportFindings(session.state, { summary, candidates }));
  });
  return [findings, verdict];
}
