// The keys of the ARIA tree pattern.
import { labelOf, type Row } from './rows';

export type Move = { type: 'go' | 'toggle' | 'select'; row: Row };

/** Gives null for a key that the tree does not handle. */
export function moveFor(key: string, rows: readonly Row[], index: number, pageSize: number): Move | null {
  const row = rows[index];
  if (!row) return null;
  const go = (to: number): Move => ({ type: 'go', row: rows[Math.max(0, Math.min(rows.length - 1, to))] ?? row });
  switch (key) {
    case 'ArrowDown':
      return go(index + 1);
    case 'ArrowUp':
      return go(index - 1);
    case 'PageDown':
      return go(index + pageSize);
    case 'PageUp':
      return go(index - pageSize);
    case 'Home':
      return go(0);
    case 'End':
      return go(rows.length - 1);
    case 'ArrowRight':
      return row.expanded === false ? { type: 'toggle', row } : go(row.expanded ? index + 1 : index);
    case 'ArrowLeft':
      return row.expanded
        ? { type: 'toggle', row }
        : { type: 'go', row: rows.find(({ id }) => id === row.parent) ?? row };
    case 'Enter':
    case ' ':
      return { type: 'select', row };
    default: {
      if (key.length !== 1) return null;
      const onwards = [...rows.slice(index + 1), ...rows.slice(0, index)];
      return {
        type: 'go',
        row: onwards.find((each) => labelOf(each).toLowerCase().startsWith(key.toLowerCase())) ?? row,
      };
    }
  }
}
