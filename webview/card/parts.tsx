// The pieces that cards are made of.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Action } from '../../src/editor/panel/messages';
import type { CheckView, Evidence, Passage, Tone } from '../../src/editor/panel/view-types';
import { does, useSaved } from '../host';
import { Icon, StateIcon, TONE_LOOKS } from '../icons';

interface SectionProps {
  title: string;
  count?: number;
  closed?: boolean;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A section that the person closes stays closed on every card. */
export function Section({ title, count, closed = false, tools, children }: SectionProps): VNode {
  const [isOpen, setOpen] = useSaved(`section ${title}`, !closed);
  return (
    <div class="section">
      <div class="section-head">
        <h4>
          <button type="button" class="disclosure" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
            <span class="text">{title}</span>
            {count !== undefined && <span class="badge">{count}</span>}
          </button>
        </h4>
        {tools}
      </div>
      {isOpen && children}
    </div>
  );
}

/** `html` is from the host's markdown-it, with raw HTML off. */
export function Markdown({ html }: { html: string }): VNode {
  return <div class="markdown" dangerouslySetInnerHTML={{ __html: html }} />;
}

export function Line({ tone, icon, children }: { tone: Tone; icon?: string; children: ComponentChildren }): VNode {
  return (
    <div class="line">
      <Icon name={icon ?? TONE_LOOKS[tone][0]} tone={tone} />
      <div class="words">{children}</div>
    </div>
  );
}

/** `action` goes to the host, unless it is a function. */
export function Link({ action, children }: { action: Action | (() => void); children: ComponentChildren }): VNode {
  return (
    <button type="button" class="link" onClick={typeof action === 'function' ? action : does(action)}>
      {children}
    </button>
  );
}

export function Checks({ spec, checks }: { spec: string; checks: CheckView[] }): VNode[] {
  return checks.map((check) => <Check key={check.log + check.command} spec={spec} check={check} />);
}

function Check({ spec, check }: { spec: string; check: CheckView }): VNode {
  const [isOpen, setOpen] = useState(check.tone === 'failed');
  return (
    <div>
      <button type="button" class="item" aria-expanded={isOpen} title={check.command} onClick={() => setOpen(!isOpen)}>
        <StateIcon look={TONE_LOOKS[check.tone]} />
        <code class="text">{check.command}</code>
        <span class="dim end">{check.result}</span>
      </button>
      {isOpen && (
        <div class="indented">
          <pre class="output" tabIndex={0} role="group" aria-label={`Output of ${check.command}`}>
            {check.output || 'It printed nothing.'}
          </pre>
          <Link action={{ type: 'open-log', spec, log: check.log }}>Open the whole output</Link>
        </div>
      )}
    </div>
  );
}

export function Passages({ passages }: { passages: Passage[] }): VNode[] {
  return passages.map(({ title, text, isCommand }, index) => (
    <Section key={index} title={title}>
      <div class="indented">
        {isCommand ? <pre class="output command">{text}</pre> : <p class="verbatim">{text}</p>}
      </div>
    </Section>
  ));
}

export function Logs({ spec, logs }: { spec: string; logs: Evidence['logs'] }): VNode {
  return (
    <div class="links padded">
      {logs.map(({ label, log }) => (
        <Link key={log} action={{ type: 'open-log', spec, log }}>
          {label}
        </Link>
      ))}
    </div>
  );
}

const PAGE = 50;

/** A list that may be very long, drawn a page at a time. */
export function Paged<Item>({ items, children }: { items: readonly Item[]; children: (item: Item) => VNode }): VNode {
  const [count, setCount] = useState(PAGE);
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <p class="padded">
          <Link action={() => setCount(count + PAGE)}> {`Show more (${items.length - count} left)`}</Link>
        </p>
      )}
    </>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [Value, string])[];
  onChoose: (value: Value) => void;
}

export function Choice<Value extends string>({ label, value, options, onChoose }: ChoiceProps<Value>): VNode {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([each, text]) => (
        <button key={each} type="button" aria-pressed={each === value} onClick={() => each === value || onChoose(each)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Today's times go without their date. */
export function timeOf(time: string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { timeStyle: 'short', dateStyle: isToday ? undefined : 'medium' });
}
