// One row: an icon, a label and a dimmer description, then whatever must not be cut off.
import type { ComponentChildren, VNode } from 'preact';
import type { Control } from '../../src/editor/panel/view-types';
import { does } from '../host';
import { Icon, IconButton, type Look, lookOf, StateIcon } from '../icons';
import { Elapsed, LatestActivity } from '../live';
import { Worded } from '../worded';
import type { Row } from './rows';

export const ROW_HEIGHT = 22;

const CONTROLS: Record<Control, { icon: string; label: string }> = {
  start: { icon: 'play', label: 'Start Ralph Loop' },
  pause: { icon: 'debug-pause', label: 'Pause' },
  resume: { icon: 'debug-continue', label: 'Resume' },
  stop: { icon: 'debug-stop', label: 'Stop' },
};

interface Props {
  row: Row;
  index: number;
  isActive: boolean;
  isShown: boolean;
  onChoose: (row: Row) => void;
  onToggle: (row: Row) => void;
}

interface Content {
  look: Look;
  label: string;
  description: ComponentChildren;
  end?: ComponentChildren;
  buttons?: ComponentChildren;
  /** All that the row says, for a screen reader and for the tooltip. */
  spoken: string[];
}

export function TreeRow({ row, index, isActive, isShown, onChoose, onToggle }: Props): VNode {
  const { look, label, description, end, buttons, spoken } = contentOf(row, isActive);
  const name = spoken.filter(Boolean).join(', ');
  const isDeferred = row.kind === 'candidate' && row.candidate.choice === 'Deferred';
  const toggle = (event: MouseEvent): void => {
    if (row.expanded === undefined) return;
    event.stopPropagation();
    onToggle(row);
  };
  return (
    <div
      id={`row-${index}`}
      class={`row ${row.kind} level-${row.level} ${isActive ? 'active' : ''} ${isDeferred ? 'deferred' : ''}`}
      style={{ top: `${index * ROW_HEIGHT}px` }}
      role="treeitem"
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={row.siblings}
      aria-expanded={row.expanded}
      aria-selected={isShown}
      data-vscode-context={menuContextOf(row)}
      onClick={() => onChoose(row)}
    >
      <span class="twisty" onClick={toggle}>
        {row.expanded !== undefined && <Icon name={row.expanded ? 'chevron-down' : 'chevron-right'} />}
      </span>
      <StateIcon look={look} />
      <Worded spoken={name}>
        <span class="text">
          <span class="label">{label}</span>
          <span class="dim description">{description}</span>
        </span>
        {end}
      </Worded>
      {buttons}
    </div>
  );
}

function contentOf(row: Row, isActive: boolean): Content {
  switch (row.kind) {
    case 'spec': {
      const { id, name, place, state, stateLabel, done, total, controls } = row.spec;
      const buttons = controls.map((type) => (
        <IconButton key={type} {...CONTROLS[type]} tabIndex={isActive ? 0 : -1} onClick={does({ type, spec: id })} />
      ));
      return {
        look: lookOf(row.spec),
        label: name,
        description: [state !== 'idle' && stateLabel, place].filter(Boolean).join(' · '),
        end: total > 0 && <span class="dim count">{`${done}/${total}`}</span>,
        buttons,
        spoken: [name, place, stateLabel, total > 0 ? `${done} of ${total} tasks done` : ''],
      };
    }
    case 'task': {
      const { name, title, stateLabel, cautions, facts } = row.task;
      const labels = [...new Set(cautions.map((caution) => caution.label))];
      const more = cautions.flatMap((caution) => (caution.isInStateLabel ? [] : caution.label));
      return {
        look: lookOf(row.task),
        label: `${name} ${title}`,
        description: !row.priority && labels.length === 0 && facts,
        end: labels[0] ? (
          <span class="mark">{labels.length > 1 ? `${labels[0]} +${labels.length - 1}` : labels[0]}</span>
        ) : (
          row.priority && <Priority priority={row.priority} />
        ),
        spoken: [`${name} ${title}`, row.priority ?? '', stateLabel, ...new Set(more), facts],
      };
    }
    case 'candidate': {
      const { position, title, priority, choice } = row.candidate;
      const label = `${position} ${title}`;
      return {
        look: [choice === 'Deferred' ? 'archive' : 'circle-large-outline', 'neutral'],
        label,
        description: choice === 'Deferred' && 'deferred',
        end: <Priority priority={priority} />,
        spoken: [label, priority, choice],
      };
    }
    case 'stage': {
      const { label, detail } = row.stage;
      return { look: lookOf(row.stage), label, description: detail, spoken: [label, detail] };
    }
    case 'attempt': {
      const { number, outcome } = row.attempt;
      const label = `Attempt ${number}`;
      return { look: lookOf(row.attempt), label, description: outcome, spoken: [label, outcome] };
    }
    case 'step': {
      const { label, detail, since, feed } = row.step;
      return {
        look: lookOf(row.step),
        label,
        description: feed ? <LatestActivity feed={feed} otherwise={detail} /> : detail,
        end: since && <Elapsed since={since} />,
        spoken: [label, since ? 'running' : '', detail],
      };
    }
  }
}

function Priority({ priority }: { priority: string }): VNode {
  return <span class="dim priority">{priority}</span>;
}

/** The editor shows its own context menu, with the commands of package.json whose `when` fits this. */
function menuContextOf(row: Row): string {
  const { spec, task } = row.selection;
  const actions = row.kind === 'task' ? row.task.actions : row.kind === 'spec' ? row.spec.controls : [];
  const ralphLoopActions = ` ${actions.join(' ')} `;
  return JSON.stringify({
    webviewSection: row.kind,
    spec,
    task,
    ralphLoopActions,
    preventDefaultContextMenuItems: true,
  });
}
