// The lower half of the panel: the card of a task or of a spec.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Card } from '../../src/editor/protocol/view';
import { does, select, useMessages } from '../host';
import { Icon, IconButton } from '../icons';
import { Sash } from '../sash';
import { Decision } from './decision';
import { SpecDetails } from './spec';
import { TaskDetails } from './task';

export function CardPane({ card }: { card: Card }): VNode {
  const spec = card.kind === 'task' ? card.spec : card.spec.id;
  const id = card.kind === 'task' ? `${spec} ${card.task.key} ${card.attempt ?? 0}` : spec;
  const ask = card.kind === 'task' ? card.ask : null;
  const [isOpen, setOpen] = useState(true);
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => setOpen(true), [id, ask?.kind]);
  useMessages((message) => {
    if (message.type !== 'focus' || message.on === 'filter') return;
    setOpen(true);
    requestAnimationFrame(() => {
      const feedback = message.on === 'feedback' ? document.getElementById('feedback') : null;
      (feedback ?? body.current)?.focus();
    });
  });
  const title = ask ? { review: 'Review', question: 'Question', blocked: 'Blocked' }[ask.kind] : card.kind;
  const task = card.kind === 'task' ? card.task.key : undefined;
  return (
    <section class={`card ${isOpen ? 'open' : ''}`} aria-label="Details">
      {isOpen && <Sash />}
      <div class="pane-head">
        <h2>
          <button type="button" class="disclosure" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            <span class="pane-title">{title}</span>
            {card.kind === 'task' && <span class="dim text">{card.specName}</span>}
          </button>
        </h2>
        {card.kind === 'task' && (
          <IconButton icon="pulse" label="Show the Spec's Run" onClick={() => select({ spec })} />
        )}
        <IconButton icon="go-to-file" label="Open Task File" onClick={does({ type: 'open-tasks', spec, task })} />
      </div>
      {isOpen && (
        <div key={id} ref={body} class="card-body" tabIndex={0} role="group" aria-label="Card">
          {card.kind === 'task' ? <TaskDetails card={card} /> : <SpecDetails card={card} />}
        </div>
      )}
      {isOpen && ask && card.kind === 'task' && <Decision key={`decision ${id}`} card={card} ask={ask} />}
    </section>
  );
}
