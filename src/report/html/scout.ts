// The five outputs of a Scout loop.
import { excerpt } from '../../text/format';
import type { Report } from '../model';
import type { Item } from '../scout-outputs';
import { type Content, inline, markup, type Markup, quoted } from './markup';
import { icon, section } from './parts';

const MAX_OUTPUT_LENGTH = 4000;

export function scoutOutputs({ scout }: Report): Content {
  return scout?.outputs.map(({ heading, items }, index) =>
    section(`scout-${index + 1}`, heading, markup`<ul class="outputs card">${items.map(row)}</ul>`),
  );
}

function row({ text, facts = [], quote, isPrinted, result }: Item): Markup {
  const body =
    quote &&
    (isPrinted
      ? markup`<details class="more"><summary>Output</summary><pre>${excerpt(quote, MAX_OUTPUT_LENGTH)}</pre></details>`
      : quoted(quote));
  return markup`<li>${result && icon(result === 'good' ? 'passed' : 'failed')}<div><p>${inline(text, 4000)}</p>
    ${facts.map((fact) => markup`<p class="detail">${inline(fact, 4000)}</p>`)}${body}</div></li>`;
}
