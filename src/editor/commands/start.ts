// Starting a run: the question of the first start, and the arguments that follow from its answer.
import * as vscode from 'vscode';
import { isUserError, UserError } from '../../core/errors';
import { DEFAULT_SETTINGS, MAX_JOBS, type Mode } from '../../core/settings';
import { scoutFor } from '../../store/scout-loops';
import { locateStore } from '../../store/paths';
import type { Catalog } from '../specs/catalog';
import type { Repository } from '../specs/repository';
import { argumentsToContinue, configOf, configuredKeys } from '../specs/run-arguments';
import type { TrackedSpec } from '../specs/tracked-spec';
import { counted, firstLineOf, nameOf } from '../words';
import type { Cli } from './cli';
import type { Terminals } from './terminals';

interface Choice {
  mode: Mode;
  agent: string;
}

interface DryRun extends Choice {
  reviewer: string | null;
  permissions: string;
  checks: string[];
  tasks: unknown[];
  width: number;
}

/** What is to be started: a spec, or a goal that has none yet. */
interface Subject {
  root: string;
  dryRun: (flags: string[]) => Promise<DryRun>;
  question: (plan: DryRun) => string;
  /** What manual mode waits for. */
  waitsFor: string;
}

interface Doctor {
  agents: { name: string; title: string; path: string | null; version: string | null }[];
}

const BUTTONS: Record<Mode, string> = { manual: 'Start in Manual Mode', auto: 'Start in Auto Mode' };

export class Starter {
  constructor(
    private readonly memory: vscode.Memento,
    private readonly cli: Cli,
    private readonly terminals: Terminals,
    private readonly catalog: Catalog,
  ) {}

  /** A new run, as the config and the remembered answer have it. `scope` is `--task NAME` and the like. */
  start(spec: TrackedSpec, scope: string[] = []): Promise<void> {
    return this.launch(spec, async () => {
      const { root } = spec.location;
      const configured = configuredKeys(root);
      // A task's name holds for the way in which the tree is cut now.
      const { granularity } = spec.state.run?.settings ?? DEFAULT_SETTINGS;
      const isRecut = scope.length > 0 && granularity !== DEFAULT_SETTINGS.granularity;
      const given = [...scope, ...(isRecut ? ['--granularity', granularity] : [])];
      const chosen = await this.chosenArguments(this.subjectOf(spec, given));
      if (!chosen) return null;
      if (scope.includes('--task')) return [...chosen.flags, ...given];
      const isSettled = configured.has('jobs') || (configured.has('agent') && configured.has('mode'));
      const isOpenChoice = chosen.plan.width > 1 && !isSettled && this.jobsFlags(spec).length === 0;
      if (isOpenChoice && !(await this.chooseJobs(spec, chosen.plan.width))) return null;
      return [...chosen.flags, ...this.jobsFlags(spec), ...given];
    });
  }

  /** A Scout loop on this goal. False if the person thinks better of it. */
  async scout(repository: Repository, goal: string): Promise<boolean> {
    const { root } = repository;
    const chosen = await this.chosenArguments({
      root,
      dryRun: (flags) => this.cli.json<DryRun>(root, ['scout', '--goal-file', '-', '--dry-run', ...flags], goal),
      ...wordsForScout(goal),
    });
    if (!chosen) return false;
    repository.refresh();
    refuseIfBusy(repository);
    const spec = repository.expect(scoutFor(locateStore(root), goal));
    try {
      await this.terminals.run(spec, ['scout', ...chosen.flags, '--', goal]);
      return true;
    } catch (error) {
      spec.setStarting(false);
      throw error;
    }
  }

  /** How many of its tasks the next start runs side by side. */
  jobsOf(spec: TrackedSpec): number {
    const jobs = this.memory.get<number>(jobsKeyOf(spec)) ?? configOf(spec.location.root).jobs;
    return typeof jobs === 'number' ? jobs : DEFAULT_SETTINGS.jobs;
  }

  async rememberJobs(spec: TrackedSpec, jobs: number): Promise<void> {
    await this.memory.update(jobsKeyOf(spec), Math.min(jobs, MAX_JOBS));
    this.catalog.changed.fire(null);
  }

  /** False if the person gives no answer. */
  async chooseJobs(spec: TrackedSpec, width: number): Promise<boolean> {
    const items = Array.from({ length: Math.min(width, MAX_JOBS) }, (_, index) => ({
      jobs: index + 1,
      label: index === 0 ? 'One task at a time' : `${index + 1} tasks side by side`,
      description: index === 0 ? 'in your working tree' : 'each in a worktree',
    }));
    const placeHolder = 'This spec declares independent tasks. How many should run at once?';
    const picked = await vscode.window.showQuickPick(items, { title: 'Jobs', placeHolder, ignoreFocusOut: true });
    if (picked) await this.rememberJobs(spec, picked.jobs);
    return picked !== undefined;
  }

  /** Goes on with the last run, as that was started. */
  continue(spec: TrackedSpec, extra: string[] = []): Promise<void> {
    return this.launch(spec, async () => {
      const configured = configuredKeys(spec.location.root);
      // The panel's choice has outranked the config's, and still does.
      const jobs = configured.has('jobs') ? this.jobsFlags(spec) : [];
      const args = [...argumentsToContinue(spec.state, configured), ...jobs, ...extra];
      await this.dryRun(spec, args);
      return args;
    });
  }

  /** A switch of mode in a live run also holds for the next start. */
  async rememberMode(spec: TrackedSpec, mode: Mode): Promise<void> {
    const choice = this.memory.get<Choice>(keyOf(spec.location.root));
    if (choice) await this.memory.update(keyOf(spec.location.root), { ...choice, mode });
  }

  async forgetChoices(): Promise<void> {
    for (const key of this.memory.keys()) if (key.startsWith('choice:')) await this.memory.update(key, undefined);
    this.catalog.changed.fire(null);
  }

  private jobsFlags(spec: TrackedSpec): string[] {
    const jobs = this.memory.get<number>(jobsKeyOf(spec));
    return jobs === undefined ? [] : ['--jobs', String(jobs)];
  }

  private subjectOf(spec: TrackedSpec, scope: string[]): Subject {
    const { root, name } = spec.location;
    const dryRun = (flags: string[]): Promise<DryRun> => this.dryRun(spec, [...flags, ...scope]);
    if (spec.state.scout) return { root, dryRun, ...wordsForScout(spec.state.scout.goal) };
    const question = ({ tasks }: DryRun): string => `Start Ralph Loop on ${counted(tasks.length, 'task')} of ${name}?`;
    return { root, dryRun, question, waitsFor: 'your approval of each task' };
  }

  private async launch(spec: TrackedSpec, argumentsOf: () => Promise<string[] | null>): Promise<void> {
    this.catalog.refresh(spec);
    if (isUnderway(spec)) return;
    refuseIfBusy(this.catalog.repositoryOf(spec));
    spec.setStarting(true);
    try {
      await this.saveDocumentsOf(spec);
      const args = await argumentsOf();
      // The question may have stood open for longer than a start is waited for.
      spec.setStarting(false);
      if (!args || isUnderway(spec)) return;
      spec.setStarting(true);
      await this.terminals.run(spec, ['run', spec.id, ...args]);
    } catch (error) {
      spec.setStarting(false);
      throw error;
    }
  }

  /** The runner reads the disk, and the person means what they see. */
  private async saveDocumentsOf(spec: TrackedSpec): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      if (document.isDirty && this.catalog.ofTaskFile(document.uri.fsPath) === spec) await document.save();
    }
  }

  /** Null if the person thinks better of it. */
  private async chosenArguments(subject: Subject): Promise<{ flags: string[]; plan: DryRun } | null> {
    const { root } = subject;
    const configured = configuredKeys(root);
    const flagsOf = ({ agent, mode }: Partial<Choice>): string[] => [
      ...(agent && !configured.has('agent') ? ['--agent', agent] : []),
      ...(mode && !configured.has('mode') ? ['--mode', mode] : []),
    ];
    const remembered = this.memory.get<Choice>(keyOf(root));
    let plan: DryRun | null;
    try {
      plan = await subject.dryRun(flagsOf(remembered ?? {}));
    } catch (error) {
      const code = isUserError(error) ? error.code : null;
      if (code === 'agent-not-found' && remembered && !configured.has('agent')) {
        await this.memory.update(keyOf(root), undefined);
        return this.chosenArguments(subject);
      }
      if (code !== 'agent-choice') throw error;
      const agent = await this.pickAgent(root);
      plan = agent === undefined ? null : await subject.dryRun(['--agent', agent]);
    }
    if (!plan) return null;
    if (configured.has('agent') && configured.has('mode')) return { flags: [], plan };
    if (remembered?.agent === plan.agent) return { flags: flagsOf(remembered), plan };
    const mode = await askForMode(subject, plan, configured.has('mode') ? [plan.mode] : ['manual', 'auto']);
    if (!mode) return null;
    await this.memory.update(keyOf(root), { agent: plan.agent, mode });
    return { flags: flagsOf({ agent: plan.agent, mode }), plan };
  }

  private dryRun(spec: TrackedSpec, args: string[]): Promise<DryRun> {
    return this.cli.json<DryRun>(spec.location.root, ['run', spec.id, '--dry-run', ...args]);
  }

  private async pickAgent(root: string): Promise<string | undefined> {
    const items = this.cli.json<Doctor>(root, ['doctor']).then(({ agents }) =>
      agents
        .filter(({ path }) => path !== null)
        .map(({ name, title, path, version }) => ({
          name,
          label: title,
          description: version ?? '',
          detail: path ?? '',
        })),
    );
    const options = { title: 'Start Ralph Loop', placeHolder: 'Which agent should build?', ignoreFocusOut: true };
    return (await vscode.window.showQuickPick(items, options))?.name;
  }
}

const isUnderway = (spec: TrackedSpec): boolean => spec.isLive || spec.isStarting;
const keyOf = (root: string): string => `choice:${root}`;
const jobsKeyOf = (spec: TrackedSpec): string => `choice:jobs:${spec.id}`;

export function refuseIfBusy(repository: Repository | undefined): void {
  const other = repository?.specs.find(isUnderway);
  if (!other) return;
  throw new UserError('run-is-live', {
    problem: `${nameOf(other)} is running in this working tree, which has room for one run.`,
    nextStep: 'Stop it, or wait until it ends.',
  });
}

function wordsForScout(goal: string): Pick<Subject, 'question' | 'waitsFor'> {
  return {
    question: () => `Start a Scout loop on "${firstLineOf(goal, 80)}"?`,
    waitsFor: 'your choice of candidates, and your approval of each change',
  };
}

async function askForMode(subject: Subject, plan: DryRun, modes: Mode[]): Promise<Mode | undefined> {
  const meanings: Record<Mode, string> = {
    manual: `Manual mode waits for ${subject.waitsFor}.`,
    auto: 'Auto mode goes on by itself, and stops when it needs you.',
  };
  const detail = [
    `Builder: ${plan.agent}\nReviewer: ${plan.reviewer ?? 'none'}`,
    `Checks: ${plan.checks.join(', ') || 'none found, so tasks will be shown as unverified'}`,
    `\n${plan.permissions}\n`,
    ...modes.map((mode) => meanings[mode]),
    'Your answer is remembered for this repository.',
  ].join('\n');
  const question = subject.question(plan);
  const buttons = modes.map((mode) => BUTTONS[mode]);
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, ...buttons);
  return modes.find((mode) => BUTTONS[mode] === answer);
}
