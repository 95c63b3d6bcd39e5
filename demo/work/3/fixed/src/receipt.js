import { formatMoney } from './money.js';
import { split } from './split.js';
import { addTip } from './tip.js';

/** A line for each person, and the total last. */
export function receipt({ cents, tipPercent, names }) {
  if (names.length === 0) throw new RangeError('Name at least one person.');
  const total = addTip(cents, tipPercent);
  const shares = split(total, names.length);
  const rows = [...names.map((name, index) => [name, shares[index]]), ['Total', total]];
  const nameWidth = Math.max(...rows.map(([name]) => name.length));
  const amountWidth = formatMoney(total).length;
  return rows
    .map(([name, amount]) => `${name.padEnd(nameWidth)}  ${formatMoney(amount).padStart(amountWidth)}`)
    .join('\n');
}
