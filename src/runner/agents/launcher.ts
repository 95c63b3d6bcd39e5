// Runs one agent process of any role, with its log and its way to the dock.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Agent, AgentResult } from '../../agents/adapter';
import { readMarkedLines } from '../../roles/prompt/marked-lines';
import { type Activity, activityLine } from '../../core/activity';
import type { AgentEnd, AnyRole, TaskKey } from '../../core/state';
import { taskAt } from '../../core/tasks';
import type { Staged } from '../../git/staged';
import { CappedLog } from '../../process/log';
import type { Setup } from '../setup';
import { type Dock, openDock, type Access } from '../dock/server';
import type { Tool } from '../dock/tool';
import { registryOf, type Session } from '../session';
import type { Checkout } from '../checkouts/checkout';

export interface Job {
  role: AnyRole;
  /** Null for the roles of a Scout loop that have no task. */
  task: TaskKey | null;
  attempt: number;
  checkout: Checkout;
  tools: Tool[];
  prompt: (lineCode: string | null) => string;
  /** Records the start. The process is started when this returns. */
  announce: (start: { agent: string; model: string | null; log: string }) => void;
}

export class AgentLauncher {
  /** What was staged when a builder was last started or ended in the main tree. */
  staged: Staged | undefined;
  private dock: Promise<Dock> | undefined;

  constructor(
    private readonly session: Session,
    readonly setup: Setup,
  ) {}

  async run(job: Job): Promise<Omit<AgentEnd, 'tree'>> {
    const { session } = this;
    const dock = await (this.dock ??= openDock());
    const { agent, model } = this.castOf(job.role);
    const lineCode = agent.usesMcp ? null : randomBytes(8).toString('hex');
    const prompt = job.prompt(lineCode);
    const logFile = session.newLogFile(job.role);
    job.announce({ agent: agent.name, model, log: path.basename(logFile) });

    const log = new CappedLog(logFile);
    const onActivity = (activity: Activity): void => {
      log.write(`${activityLine(activity)}\n`);
      session.show(activity, job.task);
    };
    const access = dock.grant(job.tools);
    const { answer, ...result } = await this.launch(agent, job, { model, prompt, access, onActivity });
    for (const { tool, input } of lineCode === null ? [] : readMarkedLines(answer, lineCode)) {
      const refusal = access.call(tool, input);
      if (refusal !== null) onActivity({ kind: 'warning', text: `${tool}: ${refusal}` });
    }
    const connected = access.revoke() || !agent.usesMcp;
    log.close();
    return { ...result, connected };
  }

  async dispose(): Promise<void> {
    (await this.dock?.catch(() => undefined))?.close();
  }

  /** The Critic judges, so it is the reviewer's agent where there is one. */
  private castOf(role: AnyRole): { agent: Agent; model: string | null } {
    const { builder, reviewer, settings } = this.setup;
    const judges = role === 'reviewer' || role === 'critic';
    return judges && reviewer
      ? { agent: reviewer, model: settings.reviewerModel }
      : { agent: builder, model: settings.model };
  }

  private async launch(
    agent: Agent,
    { role, task, attempt, checkout }: Job,
    {
      access,
      ...request
    }: { model: string | null; prompt: string; access: Access; onActivity: (activity: Activity) => void },
  ): Promise<AgentResult> {
    const { session } = this;
    const { url, token, tools, finished } = access;
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-'));
    try {
      return await agent.run({
        ...request,
        role,
        cwd: checkout.root,
        env: {
          ...process.env,
          PWD: checkout.root,
          RALPH_LOOP_ROLE: role,
          RALPH_LOOP_TASK: task === null ? '0' : taskAt(session.state, task).unit.name.replace(/^#/, ''),
          RALPH_LOOP_ATTEMPT: String(attempt),
          RALPH_LOOP_MCP_URL: url,
          RALPH_LOOP_MCP_TOKEN: token,
        },
        permissions: this.setup.permissions,
        dock: agent.usesMcp ? { url, token, tools } : null,
        timeoutMs: session.settings.timeouts.agent * 1000,
        silenceMs: session.settings.timeouts.silence * 1000,
        scratch,
        registry: registryOf(session.store),
        signal: session.stopper.signal,
        finished,
      });
    } finally {
      fs.rmSync(scratch, { recursive: true, force: true });
    }
  }
}
