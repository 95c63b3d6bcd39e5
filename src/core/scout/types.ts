// What a Scout proposes, and how a Planner sets out to do it.

export interface Candidate {
  title: string;
  priority: 'HIGH' | 'MEDIUM' | 'LOW';
  evidence: string;
  /** It stands in the way of the goal, whatever its priority. */
  blocking: boolean;
  /** A Critic's rejection and red checks at the end become candidates too. */
  source: 'scout' | 'critic' | 'checks';
}

export interface IterationPlan {
  candidate: number;
  target: string;
  /** The command that runs in place of the full checks. */
  verify: string | null;
  /** Why that command needs the person's consent. */
  caution: string | null;
}
