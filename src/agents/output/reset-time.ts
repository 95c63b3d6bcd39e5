import type { Time } from '../../core/state';

const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = { d: DAY_MS, h: 3_600_000, m: 60_000, s: 1000 };
const LEAD = String.raw`(?:retry|retrying|try again|resets?)`;
const SPAN = String.raw`(\d+(?:\.\d+)?) ?(ms|milliseconds?|d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)(?![a-z])`;
const AFTER = new RegExp(
  String.raw`(?:${LEAD} (?:in|after):? |retryDelay\\?": ?\\?")((?:${SPAN}(?:,? (?:and )?)?)+)`,
  'i',
);
const AT_ISO = new RegExp(String.raw`${LEAD} (?:at|on|after) (\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))`, 'i');
const AT_CLOCK = /try again at (?:([a-z]{3,9} \d\d?)(?:st|nd|rd|th)?, (\d{4}),? )?(\d\d?):(\d\d) ?([ap])m/i;

/** Claude names the hour, and the zone if it does not take it to be known. */
const RESETS_CLOCK = /resets (?:at )?(\d\d?)(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?/i;

/** The time at which an error message says that a limit lifts. */
export function resetTimeIn(message: string, now = Date.now()): Time | null {
  const spans = AFTER.exec(message)?.[1];
  if (spans !== undefined) return timeAt(now + durationMs(spans));
  const iso = AT_ISO.exec(message)?.[1];
  if (iso !== undefined) return timeAt(Date.parse(iso));
  const clock = AT_CLOCK.exec(message);
  if (clock) return timeAt(localTime(clock, now));
  const hour = RESETS_CLOCK.exec(message);
  return hour ? timeAt(nextTime(hour, now)) : null;
}

/** The next moment at which a clock in that zone shows the time. */
function nextTime([, hour, minute = '0', half, timeZone]: RegExpExecArray, now: number): number {
  const minutesOf = (hours: number, minutes: number): number => hours * 60 + minutes;
  try {
    const shown = new Date(now).toLocaleTimeString('en-GB', { timeZone, hourCycle: 'h23' }).split(':').map(Number);
    const wanted = minutesOf((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0), Number(minute));
    const leftMs = (wanted - minutesOf(shown[0] ?? 0, shown[1] ?? 0)) * 60_000;
    return now - (now % 60_000) + ((leftMs + DAY_MS) % DAY_MS);
  } catch {
    // The words in brackets are no time zone.
    return NaN;
  }
}

export function timeAt(epochMs: number): Time | null {
  const date = new Date(epochMs);
  return Number.isNaN(date.getTime()) ? null : date.toISOString();
}

function durationMs(spans: string): number {
  let ms = 0;
  for (const [, count, unit = ''] of spans.toLowerCase().matchAll(new RegExp(SPAN, 'g'))) {
    ms += Number(count) * (/^(ms|milli)/.test(unit) ? 1 : (UNIT_MS[unit.charAt(0)] ?? 0));
  }
  return ms;
}

/** Codex prints local time without the seconds, and leaves out the date if it is today. */
function localTime([, day, year = '', hour, minute, half]: RegExpExecArray, now: number): number {
  const date = day === undefined ? new Date(now) : new Date(`${day}, ${year}`);
  return date.setHours((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0), Number(minute) + 1, 0, 0);
}
