// Starting a run: the question of the first start, and the arguments that follow from its answer.
import * as vscode from 'vscode';
import { isUserError, UserError } from '../../core/errors';
import type { Mode } from '../../core/settings';
import type { Catalog } from '../model/catalog';
import { argumentsToContinue, configuredKeys } from '../model/run-arguments';
import type { TrackedSpec } from '../model/tracked-spec';
import { counted } from '../views/words';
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
      const args = await this.chosenArguments(spec, scope);
      return args && [...args, ...scope];
    });
  }

  /** Goes on with the last run, as that was started. */
  continue(spec: TrackedSpec, extra: string[] = []): Promise<void> {
    return this.launch(spec, async () => {
      const args = [...argumentsToContinue(spec.state, configuredKeys(spec.location.root)), ...extra];
      await this.dryRun(spec, args);
      return args;
    });
  }

  /** A switch of mode in a live run also holds for the next start. */
  async rememberMode(spec: TrackedSpec, mode: Mode): Promise<void> {
    const choice = this.memory.get<Choice>(keyOf(spec));
    if (choice) await this.memory.update(keyOf(spec), { ...choice, mode });
  }

  async forgetChoices(): Promise<void> {
    for (const key of this.memory.keys()) if (key.startsWith('choice:')) await this.memory.update(key, undefined);
  }

  private async launch(spec: TrackedSpec, argumentsOf: () => Promise<string[] | null>): Promise<void> {
    this.catalog.refresh(spec);
    if (isUnderway(spec)) return;
    const other = this.catalog.repositoryOf(spec)?.specs.find(isUnderway);
    if (other) {
      throw new UserError('run-is-live', {
        problem: `${other.location.name} is running in this working tree, which has room for one run.`,
        nextStep: 'Stop it, or wait until it ends.',
      });
    }
    spec.setStarting(true);
    try {
      await this.saveDocumentsOf(spec);
      const args = await argumentsOf();
      // The question may have stood open for longer than a start is waited for.
      spec.setStarting(false);
      if (!args || isUnderway(spec)) return;
      spec.setStarting(true);
      await this.terminals.run(spec, args);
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
  private async chosenArguments(spec: TrackedSpec, scope: string[]): Promise<string[] | null> {
    const configured = configuredKeys(spec.location.root);
    const flagsOf = ({ agent, mode }: Partial<Choice>): string[] => [
      ...(agent && !configured.has('agent') ? ['--agent', agent] : []),
      ...(mode && !configured.has('mode') ? ['--mode', mode] : []),
    ];
    const remembered = this.memory.get<Choice>(keyOf(spec));
    let plan: DryRun | null;
    try {
      plan = await this.dryRun(spec, [...flagsOf(remembered ?? {}), ...scope]);
    } catch (error) {
      const code = isUserError(error) ? error.code : null;
      if (code === 'agent-not-found' && remembered && !configured.has('agent')) {
        await this.memory.update(keyOf(spec), undefined);
        return this.chosenArguments(spec, scope);
      }
      if (code !== 'agent-choice') throw error;
      const agent = await this.pickAgent(spec);
      plan = agent === undefined ? null : await this.dryRun(spec, ['--agent', agent, ...scope]);
    }
    if (!plan) return null;
    if (configured.has('agent') && configured.has('mode')) return [];
    if (remembered?.agent === plan.agent) return flagsOf(remembered);
    const mode = await askForMode(spec, plan, configured.has('mode') ? [plan.mode] : ['manual', 'auto']);
    if (!mode) return null;
    await this.memory.update(keyOf(spec), { agent: plan.agent, mode });
    return flagsOf({ agent: plan.agent, mode });
  }

  private dryRun(spec: TrackedSpec, args: string[]): Promise<DryRun> {
    return this.cli.json<DryRun>(spec.location.root, ['run', spec.id, '--dry-run', ...args]);
  }

  private async pickAgent(spec: TrackedSpec): Promise<string | undefined> {
    const items = this.cli.json<Doctor>(spec.location.root, ['doctor']).then(({ agents }) =>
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
const keyOf = (spec: TrackedSpec): string => `choice:${spec.location.root}`;

async function askForMode(spec: TrackedSpec, plan: DryRun, modes: Mode[]): Promise<Mode | undefined> {
  const meanings: Record<Mode, string> = {
    manual: 'Manual mode waits for your approval of each task.',
    auto: 'Auto mode goes on by itself, and stops when it needs you.',
  };
  const detail = [
    `Builder: ${plan.agent}\nReviewer: ${plan.reviewer ?? 'none'}`,
    `Checks: ${plan.checks.join(', ') || 'none found, so tasks will be shown as unverified'}`,
    `\n${plan.permissions}\n`,
    ...modes.map((mode) => meanings[mode]),
    'Your answer is remembered for this repository.',
  ].join('\n');
  const question = `Start Ralph Loop on ${counted(plan.tasks.length, 'task')} of ${spec.location.name}?`;
  const buttons = modes.map((mode) => BUTTONS[mode]);
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, ...buttons);
  return modes.find((mode) => BUTTONS[mode] === answer);
}
