import type { Failure } from './state';

const NOISE: RegExp[] = [
  // Temporary paths.
  /(?:\/private)?\/(?:var\/)?(?:tmp|temp|folders)\/\S*/gi,
  /\S*[\\/](?:te?mp[\\/.]|tmp\w{6,})\S*/gi,
  // Dates and times of day.
  /\d{4}-\d\d-\d\d(?:[T ]\d\d[:_]\d\d[:_]\d\d(?:[.,_]\d+)?(?:Z|[+-]\d\d:?\d\d)?)?/g,
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\w{3} +\d\d?|\d\d? \w{3})\b/g,
  /\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AP]M)?/g,
  /\b1\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b/g,
  // Durations.
  /\b(?:\d+(?:[.,]\d+)? ?(?:[nµμum]s|s|secs?|(?:milli)?seconds?|m|mins?|minutes?|h)\b ?)+/gi,
  /\b\d+m\d+(?:\.\d+)?s\b/g,
  /\b(?:duration|elapsed|time|took)\w*["']?[ :=]+\d+(?:\.\d+)?/gi,
  // Addresses, process ids and random seeds.
  /\b0x[0-9a-f]{6,}\b/gi,
  /\b(?:pid|seed|node)[ :=]+\d+/gi,
];

/** Equal for two failures that are the same but for times, durations and temporary paths. */
export function fingerprintOf({ kind, feedback }: Failure): string {
  // Words are cut first, since some of the patterns would take quadratic time on a very long one.
  const short = feedback.replace(/(\S{300})\S+/g, '$1');
  return `${kind}: ${NOISE.reduce((text, noise) => text.replace(noise, ' '), short).replace(/\s+/g, ' ')}`;
}
