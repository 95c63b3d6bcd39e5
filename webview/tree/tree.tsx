// The tree draws only the rows in view, so that its cost does not grow with the spec.
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Selection } from '../../src/editor/panel/messages';
import { select } from '../host';
import { moveFor } from './keys';
import { ROW_HEIGHT, TreeRow } from './row';
import { idOf, type Row } from './rows';

const OVERSCAN = 8;

interface Props {
  rows: Row[];
  /** What the card shows. */
  shown: Selection | null;
  onToggle: (row: Row) => void;
}

export function Tree({ rows, shown, onToggle }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [height, setHeight] = useState(window.innerHeight);
  const [activeId, setActiveId] = useState<string | null>(null);
  const shownId = shown && idOf(shown);
  const wantedId = activeId ?? shownId;
  const wanted = useMemo(() => rows.findIndex(({ id }) => id === wantedId), [rows, wantedId]);
  const active = Math.max(0, wanted);

  const reveal = (index: number): void => {
    if (!box.current || index < 0) return;
    const lowest = (index + 1) * ROW_HEIGHT - box.current.clientHeight;
    box.current.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(box.current.scrollTop, lowest));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(box.current?.clientHeight ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (document.activeElement === box.current && document.hasFocus()) return;
    setActiveId(null);
    reveal(rows.findIndex(({ id }) => id === shownId));
  }, [shownId]);

  const choose = (row: Row): void => {
    setActiveId(row.id);
    select(row.selection);
    if (row.expanded === false || (row.expanded && row.id === shownId)) onToggle(row);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== box.current || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = moveFor(event.key, rows, active, Math.floor(height / ROW_HEIGHT));
    if (!move) return;
    event.preventDefault();
    if (move.type === 'select') {
      choose(move.row);
      return;
    }
    if (move.type === 'toggle') onToggle(move.row);
    setActiveId(move.row.id);
    reveal(rows.indexOf(move.row));
  };

  const count = Math.ceil(height / ROW_HEIGHT) + 2 * OVERSCAN;
  const first = Math.max(0, Math.min(Math.floor(scrollTop / ROW_HEIGHT) - OVERSCAN, rows.length - count));
  const inView = Array.from({ length: Math.min(count, rows.length - first) }, (_, offset) => first + offset);
  // A screen reader needs the active row even when it has been scrolled away.
  const drawn = [...new Set([...inView, active])].sort((a, b) => a - b);
  return (
    <div
      ref={box}
      class="tree"
      role="tree"
      aria-label="Specs and tasks"
      aria-activedescendant={`row-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
    >
      <div class="rows" role="none" style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {drawn.map((index) => {
          const row = rows[index] as Row;
          const state = { index, isActive: index === active, isShown: row.id === shownId };
          return <TreeRow key={row.id} row={row} {...state} onChoose={choose} onToggle={onToggle} />;
        })}
      </div>
    </div>
  );
}
