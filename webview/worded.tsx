import type { ComponentChildren, VNode } from 'preact';

/** A row that is drawn in shorthand, such as "3/8" or "+12 M". A screen reader and the tooltip get it in words. */
export function Worded({ spoken, children }: { spoken: string; children: ComponentChildren }): VNode {
  return (
    <>
      <span class="unseen">{spoken}</span>
      <span class="shorthand" title={spoken} aria-hidden="true">
        {children}
      </span>
    </>
  );
}
