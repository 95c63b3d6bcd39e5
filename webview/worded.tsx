import type { ComponentChildren, VNode } from 'preact';

/** Wraps shorthand such as "3/8" or "+12 M", and gives the screen reader and the tooltip the same in words. */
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
