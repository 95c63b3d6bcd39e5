import type { VNode } from 'preact';
import type { Notice } from '../src/editor/panel/view-types';
import { Link } from './card/parts';
import { does } from './host';
import { Button } from './toolkit';

/** The editor draws welcome views only for its own trees, so this draws one in the same form. */
export function Welcome({ notice }: { notice: Notice }): VNode {
  const [main, ...others] = notice.actions;
  return (
    <div class="welcome">
      <p>{notice.text}</p>
      {main && <Button onClick={does(main.action)}>{main.label}</Button>}
      {others
        .filter(({ isButton }) => isButton)
        .map(({ label, action }) => (
          <Button key={label} secondary onClick={does(action)}>
            {label}
          </Button>
        ))}
      <div class="links">
        {others
          .filter(({ isButton }) => !isButton)
          .map(({ label, action }) => (
            <Link key={label} action={action}>
              {label}
            </Link>
          ))}
      </div>
    </div>
  );
}
