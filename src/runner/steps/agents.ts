// Running a builder or a reviewer.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Agent, AgentResult } from '../../agents/adapter';
import { builderPrompt } from '../../agents/prompts/builder';
import { readMarkedLines } from '../../agents/prompts/marked-lines';
import { reviewerPrompt } from '../../agents/prompts/reviewer';
import { type Activity, activityLine } from '../../core/activity';
import type { Role, TaskKey } from '../../core/state';
import { taskAt } from '../../core/tasks';
import { lostFromStage, readStaged, type Staged } from '../../workspace/git/staged';
import { CappedLog } from '../../workspace/process/log';
import { builderBriefing, reviewerBriefing } from '../briefing';
import type { Setup } from '../config/setup';
import type { Dock, Pass } from '../dock/server';
import { registryOf, type Session } from '../session';
import { raiseGuard } from './guard';
import { closeAgent } from './recover';

export class Crew {
  private dock: Dock | undefined;
  private staged: Staged | undefined;

  constructor(
    private readonly session: Session,
    private readonly setup: Setup,
  ) {}

  async build(key: TaskKey): Promise<void> {
    const { session } = this;
    await session.requireBranchOf(key);
    const briefing = builderBriefing(session.location, session.state, key);
    const before = await this.keepStaged();
    await this.run('builder', this.setup.builder, key, (lineCode) => builderPrompt({ ...briefing, lineCode }));
    const after = await this.keepStaged();
    const lost = before && after ? await lostFromStage(session.files.repository, before, after) : [];
    if (before && lost.length > 0) {
      session.notice(
        `What was staged in ${lost.slice(0, 5).join(', ')} was unstaged while the builder ran. ` +
          `"git restore --staged --source=${before} -- PATH" stages it again.`,
      );
    }
  }

  async review(key: TaskKey): Promise<void> {
    const { session, setup } = this;
    if (!setup.reviewer) throw new Error('This run has no reviewer.');
    const briefing = await reviewerBriefing(session.location, session.state, key);
    await this.run('reviewer', setup.reviewer, key, (lineCode) => reviewerPrompt({ ...briefing, lineCode }));
  }

  dispose(): void {
    this.dock?.close();
  }

  private async keepStaged(): Promise<string | null> {
    this.staged = await readStaged(this.session.files.repository, this.staged);
    return this.staged.tree && this.session.keeper.keep(this.staged.tree);
  }

  private async run(
    role: Role,
    agent: Agent,
    key: TaskKey,
    promptWith: (lineCode: string | null) => string,
  ): Promise<void> {
    const { session } = this;
    // The MCP library is the slowest thing to load, and most commands never need it.
    this.dock ??= await (await import('../dock/server')).openDock(session);
    const attempt = session.latestAttempt(key);
    const at = { task: key, attempt: attempt.number };
    const lineCode = agent.usesMcp ? null : randomBytes(8).toString('hex');
    const prompt = promptWith(lineCode);
    const model = role === 'builder' ? session.settings.model : session.settings.reviewerModel;
    const tree = role === 'builder' ? await session.tree() : attempt.tree;
    const logFile = session.newLogFile(role);
    raiseGuard(session);
    session.record({ type: 'agent-started', ...at, role, agent: agent.name, model, tree, log: path.basename(logFile) });

    const log = new CappedLog(logFile);
    const onActivity = (activity: Activity): void => {
      log.write(`${activityLine(activity)}\n`);
      session.show(activity);
    };
    const pass = this.dock.admit({ by: role, ...at });
    const { answer, ...result } = await this.launch(agent, { role, key, model, prompt, pass, onActivity });
    for (const { tool, input } of lineCode === null ? [] : readMarkedLines(answer, lineCode)) {
      const refusal = pass.call(tool, input);
      if (refusal !== null) onActivity({ kind: 'warning', text: `${tool}: ${refusal}` });
    }
    await closeAgent(session, { ...result, connected: pass.revoke() || !agent.usesMcp });
    log.close();
  }

  private async launch(
    agent: Agent,
    job: {
      role: Role;
      key: TaskKey;
      model: string | null;
      prompt: string;
      pass: Pass;
      onActivity: (activity: Activity) => void;
    },
  ): Promise<AgentResult> {
    const { session } = this;
    const { role, key, pass, ...rest } = job;
    const { url, token, tools } = pass;
    const finished = new AbortController();
    const stopListening = session.listen({ onEvent: ({ type }) => type === 'verdict' && finished.abort() });
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'ralph-loop-'));
    try {
      return await agent.run({
        ...rest,
        role,
        cwd: session.store.root,
        env: {
          ...process.env,
          RALPH_LOOP_ROLE: role,
          RALPH_LOOP_TASK: taskAt(session.state, key).unit.name.replace(/^#/, ''),
          RALPH_LOOP_ATTEMPT: String(session.latestAttempt(key).number),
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
        finished: finished.signal,
      });
    } finally {
      stopListening();
      fs.rmSync(scratch, { recursive: true, force: true });
    }
  }
}
