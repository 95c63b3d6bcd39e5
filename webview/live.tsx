// The parts that change many times a second. They redraw by themselves, and leave the rest of the page alone.
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { listen } from './host';

const activity = new Map<string, string[]>();
listen((message) => {
  if (message.type !== 'activity') return;
  if (message.lines.length > 0) activity.set(message.feed, message.lines);
  else activity.delete(message.feed);
});

function useActivity(feed: string): string[] {
  const [, redraw] = useState({});
  useLayoutEffect(
    () => listen((message) => message.type === 'activity' && message.feed === feed && redraw({})),
    [feed],
  );
  return activity.get(feed) ?? [];
}

export function LatestActivity({ feed, otherwise }: { feed: string; otherwise: string }): VNode {
  return <>{useActivity(feed).at(-1) ?? otherwise}</>;
}

export function ActivityLog({ feed }: { feed: string }): VNode | null {
  const lines = useActivity(feed);
  const log = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (log.current && isAtEnd.current) log.current.scrollTop = log.current.scrollHeight;
  });
  const onScroll = ({ currentTarget: box }: { currentTarget: HTMLElement }): void => {
    isAtEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 8;
  };
  if (lines.length === 0) return null;
  return (
    <pre class="output activity" ref={log} onScroll={onScroll} tabIndex={0} role="group" aria-label="Agent activity">
      {lines.join('\n')}
    </pre>
  );
}

/** A clock, which ticks only while something that is running is on screen. */
export function Elapsed({ since }: { since: string }): VNode {
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((Date.now() - Date.parse(since)) / 1000));
  return <span class="dim clock">{`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`}</span>;
}
