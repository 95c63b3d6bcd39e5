// How times, amounts and long texts are written in every report.
import type { Time } from '../core/state';

const pad = (value: number): string => String(value).padStart(2, '0');

/** `2026-03-01 09:05:00`, in this machine's zone. */
export function localTime(time: Time): string {
  const date = new Date(time);
  const day = `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
  return `${day} ${pad(date.getHours())}:${pad(date.getMinutes())}:${pad(date.getSeconds())}`;
}

/** Never negative, though the clock may have been set back. */
export function msBetween(from: Time, to: Time): number {
  return Math.max(0, Date.parse(to) - Date.parse(from));
}

/** `75m 3s`: the original Ralph script's form, which has no hours. */
export function minutesAndSeconds(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount.toLocaleString('en-US')} ${amount === 1 ? noun : plural}`;
}

/** The start of a text, ended between words where it has any. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const start = text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '');
  const space = start.lastIndexOf(' ');
  return `${space > maxLength * 0.8 ? start.slice(0, space) : start}…`;
}
