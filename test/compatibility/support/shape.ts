// Whether a program that reads a release's JSON can read today's. New fields break nothing.

/** Their text may change, and so may whether they have any. */
const TEXT_OR_NULL = ['reason', 'nextStep'];

const typeOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** What is gone or has another type, one line each. An array is judged by its elements together, in any order. */
export function breaksOf(released, now): string[] {
  return compare('$', [released], [now]);
}

/** The same for events, of which those of one `type` are judged together. */
export function eventBreaksOf(released, now): string[] {
  const named = (events, type) => events.filter((event) => event.type === type);
  const types = new Set<string>(released.map(({ type }) => type));
  return [...types].flatMap((type) => compare(type, named(released, type), named(now, type)));
}

/** `released` and `now` are all the values found at this place. */
function compare(place: string, released, now, mayBeNull = false): string[] {
  if (released.length === 0) return [];
  if (now.length === 0) return [`${place} is gone`];
  const typesOf = (values) =>
    [...new Set(values.map((value) => (mayBeNull && value === null ? 'string' : typeOf(value))))].sort().join(' or ');
  const [was, is] = [typesOf(released), typesOf(now)];
  if (was !== is) return [`${place} was ${was}, and is ${is}`];

  const ofType = (type) => [released, now].map((values) => values.filter((value) => typeOf(value) === type));
  const [oldArrays, newArrays] = ofType('array');
  return [...compare(`${place}[]`, oldArrays.flat(), newArrays.flat()), ...compareFields(place, ...ofType('object'))];
}

function compareFields(place: string, released, now): string[] {
  return [...new Set<string>(released.flatMap(Object.keys))].flatMap((key) => {
    const [was, is] = [released, now].map((objects) => objects.filter((each) => key in each).map((each) => each[key]));
    const isLeftOut = was.length === released.length && is.length > 0 && is.length < now.length;
    return isLeftOut
      ? [`${place}.${key} is left out of some`]
      : compare(`${place}.${key}`, was, is, TEXT_OR_NULL.includes(key));
  });
}
