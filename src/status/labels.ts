/** Each front end has a colour and an icon for each of these. `waiting` is for the person, and `live` for the loop. */
export type Tone = 'passed' | 'warning' | 'failed' | 'live' | 'waiting' | 'neutral';

export interface Label {
  text: string;
  tone: Tone;
}

export function label(text: string, tone: Tone): Label {
  return { text, tone };
}

/** A label's text, for the middle of a line. */
export function lowered({ text }: Label): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
