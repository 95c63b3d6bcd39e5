// The line between the tree and the card, which can be dragged as those between the editor's own views can.
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { useSaved } from './host';

/** How much of the panel's height the tree may take, in percent. */
const SHARE = { least: 10, usual: 35, most: 70, step: 5 };

export function Sash(): VNode {
  const [share, save] = useSaved('tree share', SHARE.usual);
  const resize = (wanted: number): void => save(Math.round(Math.min(SHARE.most, Math.max(SHARE.least, wanted))));
  useLayoutEffect(() => document.body.style.setProperty('--tree-share', `${share}%`), [share]);
  return (
    <div
      class="sash"
      role="separator"
      aria-label="Height of the tree"
      aria-valuemin={SHARE.least}
      aria-valuemax={SHARE.most}
      aria-valuenow={share}
      tabIndex={0}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const top = document.querySelector('.tree')?.getBoundingClientRect().top ?? 0;
        if (currentTarget.hasPointerCapture(pointerId)) resize((100 * (clientY - top)) / window.innerHeight);
      }}
      onDblClick={() => resize(SHARE.usual)}
      onKeyDown={({ key }) => {
        if (key === 'ArrowUp' || key === 'ArrowDown') resize(share + (key === 'ArrowUp' ? -SHARE.step : SHARE.step));
      }}
    />
  );
}
