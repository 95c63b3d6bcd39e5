import fc from 'fast-check';
import MarkdownIt from 'markdown-it';

const PIECES = [
  ...[
    '`',
    '``',
    '```',
    '~~~',
    '\\',
    ' ',
    '\n',
    '\r',
    '\u2028',
    '\t',
    '|',
    'a',
    '(',
    ')',
    '[',
    ']',
    '](',
    '!',
    '*',
    '_',
  ],
  ...['# ', '## ', '- ', '[ ] ', '1. ', '> ', '---', '===', '<', '<img src=x>', '<!--', '</details>', '![a](b)'],
  ...['http://a.example/', '@octocat', '#12', '&#64;octocat', '❌', '✅', '\u001b[31m', '[a]: b'],
];

/** Text made of the pieces that Markdown gives a meaning to. */
export const markdownSoup = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));

/** As a lenient renderer would read it: with HTML on, and bare addresses linked. */
export function tokensOf(markdown: string) {
  const blocks = new MarkdownIt({ html: true, linkify: true }).parse(markdown, {});
  return blocks.flatMap((token) => [token, ...(token.children ?? [])]);
}
