/** A task's reference to something that the spec's documents define. */
export type Citation =
  | { kind: 'all' }
  | {
      kind: 'ids';
      /** The id as it was written, such as `1.2`, `FR-003` or `Property 4`. */
      first: string;
      /** The other end of a range. */
      last: string | null;
      /** Whether the id follows a label such as "Requirements:", and so cannot be a ticket's number or a version. */
      labelled: boolean;
    };

/** The word for a requirement, in the languages that specs are read in. */
export const REQUIREMENT = 'Requirements?|Requisitos?|Exigences?|Anforderung(?:en)?|需求|要件|要求|요구 ?사항';
export const PROPERTY = 'Propert(?:y|ies)|Propriétés?|Propriedades?|プロパティ|属性|속성';
const VALIDATES = 'Validates|Valide|Valida|验证|検証|검증';

const LABEL = `(?:(?:${VALIDATES})[*_ ]{0,4}[:：][*_ ]{0,4}(?:${REQUIREMENT})|(?:${REQUIREMENT}|Reqs?)[*_ ]{0,4}[:：])`;
const LABEL_OF_LINE = new RegExp(`^[\\s>*_+-]*${LABEL}`, 'iu');
const LABELLED = new RegExp(`(?:^[\\s>*_+-]*|[(_*（[])${LABEL}([^|]*)`, 'iu');

const NUMBER = String.raw`\d+(?:\.\d+)*`;
const TO = String.raw`(?: ?[-–—~〜] ?| through | to |\.\.)`;
const rangeOf = (id: string, end = id): string => `(${id})(?:${TO}(${end}))?(?![\\d%])`;
const LISTED = new RegExp(`^(?:(?:${REQUIREMENT}|Reqs?\\.?) ?)?${rangeOf(`(?:[A-Z]{1,5}-?)?${NUMBER}`)}`, 'iu');
const ALL = /^(?:(?:all|tou(?:te)?s|tod[oa]s)(?!\p{L})|すべて|全て|全要件|全般|全部|所有|모든|전체)/iu;

const CODED = new RegExp(
  `(?<![A-Za-z\\d])${rangeOf(`(?:[A-Z]{2,4}-|US)${NUMBER}`, `(?:[A-Z]{2,4}-|US)${NUMBER}`)}`,
  'gu',
);
const WORDED = new RegExp(
  `(?:(${PROPERTY})|${REQUIREMENT}) ?((?:${NUMBER}(?:${TO}${NUMBER})?(?:, ?| and )?){1,50})`,
  'gu',
);

/** Whether the line is nothing but a list of references, such as `_Requirements: 1.2_`. */
export const isCitationLine = (line: string): boolean => LABEL_OF_LINE.test(line);

export function citationsIn(text: string): Citation[] {
  return text.split('\n').flatMap((line) => {
    const match = LABELLED.exec(line);
    if (!match) return mentionedIn(line);
    const list = match[1] ?? '';
    const labelled = listedIn(list, true);
    const isListed = ({ first }: { first: string }): boolean =>
      labelled.some((other) => other.kind === 'ids' && other.first === first);
    return [...labelled, ...mentionedIn(line).filter((other) => other.kind === 'ids' && !isListed(other))];
  });
}

/** Only the start of each list item is read, so that the numbers in a remark are not taken for references. */
function listedIn(list: string, labelled: boolean, prefix = ''): Citation[] {
  const items = list.replace(/[(（][^()（）]*[)）]/g, '').split(/[,;，、&]| and | et | e /);
  return items.flatMap((item, index): Citation[] => {
    const text = item.replace(/^[\s*_`:：[]+/, '');
    const [, first, last] = LISTED.exec(text) ?? [];
    if (first !== undefined) return [{ kind: 'ids', first: prefix + first, last: last ?? null, labelled }];
    return index === 0 && ALL.test(text) ? [{ kind: 'all' }] : [];
  });
}

function mentionedIn(line: string): Citation[] {
  const coded = Array.from(line.matchAll(CODED), ([, first = '', last]): Citation => ({
    kind: 'ids',
    first,
    last: last ?? null,
    labelled: false,
  }));
  const worded = [...line.matchAll(WORDED)].flatMap(([, property, list = '']) =>
    listedIn(list, false, property === undefined ? '' : 'Property '),
  );
  return [...coded, ...worded];
}
