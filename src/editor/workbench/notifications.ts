// One notification when a run needs the person or ends.
import * as vscode from 'vscode';
import type { LazyControls } from '../controls';
import type { Catalog } from '../specs/catalog';
import type { Disposable } from '../specs/signal';
import { type Moment, momentOf } from './notification-text';
import { needOf } from '../specs/standing';
import type { TrackedSpec } from '../specs/tracked-spec';
import { SETTINGS } from '../names';
import type { Action } from '../panel/messages';
import { withoutLinks } from '../words';

export function notifyOfMoments(catalog: Catalog, controls: LazyControls): Disposable {
  const announced = new WeakMap<TrackedSpec, Set<string>>();
  return catalog.changed.on((spec) => {
    if (!spec) return;
    const moment = momentOf(spec);
    const seen = announced.get(spec);
    // What was already so when the window opened is in the badge, and is no news.
    if (moment && seen && !seen.has(moment.id) && isWanted(moment)) void announce(spec, moment, controls);
    announced.set(spec, (seen ?? new Set<string>()).add(moment?.id ?? ''));
  });
}

function isWanted({ kind }: Moment): boolean {
  const wanted = vscode.workspace.getConfiguration(SETTINGS).get<string>('notifications');
  return wanted !== 'off' && (wanted !== 'needed' || kind !== 'finished');
}

async function announce(spec: TrackedSpec, { kind, text }: Moment, controls: LazyControls): Promise<void> {
  const { id } = spec;
  const task = needOf(spec)?.task.key;
  const perform = async (action: Action): Promise<boolean> => (await controls()).actions.perform(action);
  const reveal = async (focus: 'card' | 'feedback'): Promise<void> =>
    (await controls()).panel.reveal({ spec: id, task }, focus);
  const show = (): Promise<void> => reveal('card');
  const summary = (): Promise<boolean> => perform({ type: 'open-summary', spec: id });
  const buttons: Record<Moment['kind'], Record<string, () => Promise<unknown>>> = {
    review: {
      Review: show,
      'Open Changes': () => perform({ type: 'open-changes', spec: id, task: task ?? 0 }),
    },
    choice: { Choose: show },
    question: { Answer: () => reveal('feedback') },
    blocked: { 'Show Task': show },
    held: { 'Show Details': show },
    interrupted: { Resume: () => perform({ type: 'resume', spec: id }) },
    limit: { 'Start Again': () => perform({ type: 'start', spec: id }), 'Open Summary': summary },
    finished: { 'Open Summary': summary },
  };
  const isGood = kind === 'review' || kind === 'choice' || kind === 'finished';
  const say = isGood ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
  const chosen = await say(withoutLinks(text), ...Object.keys(buttons[kind]));
  if (chosen !== undefined) await buttons[kind][chosen]?.();
}
