// One notification when a run needs the person or ends.
import * as vscode from 'vscode';
import type { Actions } from '../acting/actions';
import type { Catalog } from '../model/catalog';
import type { Disposable } from '../model/signal';
import { type Moment, momentOf } from '../model/moments';
import { needOf } from '../model/standing';
import type { TrackedSpec } from '../model/tracked-spec';
import { SETTINGS } from '../names';
import type { Panel } from '../panel/panel';
import { withoutLinks } from '../views/words';

export function notifyOfMoments(catalog: Catalog, panel: Panel, actions: Actions): Disposable {
  const announced = new WeakMap<TrackedSpec, Set<string>>();
  return catalog.changed.on((spec) => {
    if (!spec) return;
    const moment = momentOf(spec);
    const seen = announced.get(spec);
    // What was already so when the window opened is in the badge, and is no news.
    if (moment && seen && !seen.has(moment.id) && isWanted(moment)) void announce(spec, moment, panel, actions);
    announced.set(spec, (seen ?? new Set<string>()).add(moment?.id ?? ''));
  });
}

function isWanted({ kind }: Moment): boolean {
  const wanted = vscode.workspace.getConfiguration(SETTINGS).get<string>('notifications');
  return wanted !== 'off' && (wanted !== 'needed' || kind !== 'finished');
}

async function announce(spec: TrackedSpec, { kind, text }: Moment, panel: Panel, actions: Actions): Promise<void> {
  const { id } = spec;
  const task = needOf(spec)?.task.key;
  const show = (): Promise<void> => panel.reveal({ spec: id, task }, 'card');
  const summary = (): Promise<boolean> => actions.perform({ type: 'open-summary', spec: id });
  const buttons: Record<Moment['kind'], Record<string, () => Promise<unknown>>> = {
    review: {
      Review: show,
      'Open Changes': () => actions.perform({ type: 'open-changes', spec: id, task: task ?? 0 }),
    },
    choice: { Choose: show },
    question: { Answer: () => panel.reveal({ spec: id, task }, 'feedback') },
    blocked: { 'Show Task': show },
    held: { 'Show Details': show },
    interrupted: { Resume: () => actions.perform({ type: 'resume', spec: id }) },
    limit: { 'Start Again': () => actions.perform({ type: 'start', spec: id }), 'Open Summary': summary },
    finished: { 'Open Summary': summary },
  };
  const isGood = kind === 'review' || kind === 'choice' || kind === 'finished';
  const say = isGood ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const chosen = await say(withoutLinks(text), ...Object.keys(buttons[kind]));
  if (chosen !== undefined) await buttons[kind][chosen]?.();
}
