// What only a Scout loop prints.
import type { LoopEvent } from '../../core/events';
import type { State } from '../../core/state';
import type { Output } from '../../report/scout-outputs';
import { specStatusOf } from '../../status/spec';
import { oneLine } from '../../text/escape-markdown';
import { indented, print } from './print';

export function narrateScout(event: LoopEvent, state: State): void {
  if (event.type === 'findings-reported') {
    const { scout } = specStatusOf(state, { isLive: true, now: event.at });
    for (const { position, title, rank, isUrgent } of scout?.candidates ?? [])
      print(`    ${position}. `, [isUrgent ? 'bold' : 'dim', rank], ` ${title}`);
  } else if (event.type === 'iteration-planned') {
    print(indented(`Candidate ${event.candidate}: ${event.target}`, '    '));
    print(['dim', `    To be verified by: ${event.verify ?? 'the full checks'}`]);
  } else if (event.type === 'candidate-added') {
    print(['yellow', `A new candidate: ${event.candidate.title}`]);
  }
}

export function printOutputs(outputs: readonly Output[]): void {
  for (const { heading, items } of outputs) {
    print();
    print(['bold', heading]);
    for (const { text, facts = [], quote } of items) {
      print(`  ${oneLine(text)}`);
      for (const fact of facts) print(['dim', `    ${oneLine(fact)}`]);
      if (quote !== undefined) print(['dim', indented(quote.trimEnd(), '    │ ')]);
    }
  }
}
