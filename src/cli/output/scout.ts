// What only a Scout loop prints.
import type { LoopEvent } from '../../core/events';
import { isUrgent } from '../../core/scout/candidates';
import { ROLE_TITLES } from '../../core/scout/state';
import type { State } from '../../core/state';
import { oneLine } from '../../text/escape-markdown';
import type { Output } from '../../status/scout-outputs';
import { indented, print } from './print';
import { clock } from './words';

export function narrateScout(event: LoopEvent, { scout }: State): void {
  if (event.type === 'scout-agent-started') {
    print();
    print(['cyan', ROLE_TITLES[event.role]], ['dim', `  ${clock(event.at)}`]);
  } else if (event.type === 'findings-reported') {
    for (const [index, candidate] of (scout?.candidates ?? []).entries()) {
      const { title, priority, blocking } = candidate;
      print(
        `    ${index + 1}. `,
        [isUrgent(candidate) ? 'bold' : 'dim', `${priority}${blocking ? ', blocking' : ''}`],
        ` ${title}`,
      );
    }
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
