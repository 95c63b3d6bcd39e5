// What only the report of a Scout loop has.
import { deferredCandidates } from '../../core/scout/candidates';
import type { Scout } from '../../core/scout/state';
import type { ReportInput } from '../input';
import { scoutOutputs } from '../../status/scout-outputs';
import { spendOf } from './spend';
import type { ScoutReport } from './types';

export function reportScout({ state, live, mask }: ReportInput): ScoutReport | null {
  const { scout } = state;
  if (!scout) return null;
  return {
    goal: scout.goal,
    stage: stageOf(scout),
    criticVerdict: scout.isApproved ? 'approved' : scout.critiques.at(-1)?.approved === false ? 'rejected' : null,
    deferred: deferredCandidates(scout).length,
    outputs: scoutOutputs(state, live, mask),
    spend: spendOf(scout.agents),
  };
}

function stageOf({ findings, chosen }: Scout): ScoutReport['stage'] {
  if (findings === null) return 'scouting';
  if (chosen === null) return 'choosing';
  return chosen.length === 0 ? 'nothing-to-do' : 'working';
}
