// Small pieces that several sections of the page use.
import type { TaskKey } from '../../core/state';
import type { Label, Tone } from '../../status/labels';
import { type Content, markup, type Markup } from './markup';

/** The page's style and icons have one class for each tone. */
export const TONE_CLASSES: Record<Tone, string> = {
  passed: 'good',
  warning: 'warn',
  failed: 'bad',
  live: 'busy',
  waiting: 'busy',
  neutral: 'quiet',
};

export function section(id: string, title: string, body: Content, aside?: Content): Markup {
  return markup`<section id="${id}" aria-labelledby="${id}-title">
    <div class="section-head"><h2 id="${id}-title">${title}</h2>${aside}</div>${body}</section>`;
}

export function badge({ text, tone }: Label): Markup {
  return markup`<span class="badge ${TONE_CLASSES[tone]}">${text}</span>`;
}

/** Its shape tells the tone without colour. It is decoration, so a label has to stand beside it. */
export function icon(tone: Tone): Markup {
  return markup`<svg class="icon ${TONE_CLASSES[tone]}" aria-hidden="true"><use href="#icon-${TONE_CLASSES[tone]}"/></svg>`;
}

export function result(label: Label): Markup {
  return markup`<span class="result ${TONE_CLASSES[label.tone]}">${icon(label.tone)}${label.text}</span>`;
}

export function taskLink(key: TaskKey | null, content: Content): Markup {
  return key === null ? markup`${content}` : markup`<a href="#task-${key}">${content}</a>`;
}

/** On a narrow screen a table scrolls sideways, so the keyboard has to be able to reach it. */
export function scrolling(label: string, table: Markup): Markup {
  return markup`<div class="card scrolling" role="group" aria-label="${label}" tabindex="0">${table}</div>`;
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(3))}%`;
}

/** Parts side by side, as shares of `whole`. SVG, because the page's policy allows no style attribute. */
export function stackedBar(parts: readonly { size: number; className: string }[], whole: number): Markup {
  let start = 0;
  const rects = parts
    .filter(({ size }) => size > 0)
    .map(({ size, className }) => {
      start += size;
      return markup`<rect class="${className}" x="${percent((start - size) / whole)}" width="${percent(size / whole)}" height="100%"/>`;
    });
  return markup`<svg class="bar" aria-hidden="true">${rects}</svg>`;
}

const RING = markup`<circle cx="8" cy="8" r="6.5"/>`;

export const ICONS = markup`<svg class="symbols" aria-hidden="true">
  <symbol id="icon-good" viewBox="0 0 16 16">${RING}<path d="m5.2 8.2 2 2 3.6-4.2"/></symbol>
  <symbol id="icon-bad" viewBox="0 0 16 16">${RING}<path d="m5.8 5.8 4.4 4.4m0-4.4-4.4 4.4"/></symbol>
  <symbol id="icon-warn" viewBox="0 0 16 16"><path d="M8 1.8 14.8 14H1.2zM8 6.4v3.2m0 2.1v.1"/></symbol>
  <symbol id="icon-busy" viewBox="0 0 16 16">${RING}<path d="M8 4.6V8l2.2 1.6"/></symbol>
  <symbol id="icon-quiet" viewBox="0 0 16 16">${RING}</symbol></svg>`;
