import fs from 'node:fs';
import path from 'node:path';
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import type * as z from 'zod';
import { messageOf, UserError } from '../core/errors';
import { CONFIG_FILE } from '../core/settings';
import { decode, encodingProblem } from '../text/decode';
import { Config } from './config-schema';

export function readConfig(root: string): Config {
  const bytes = bytesOf(path.join(root, CONFIG_FILE));
  // Some Windows tools add a second byte order mark.
  const text = decode(bytes).replace(/^\uFEFF/, '');
  const lost = encodingProblem(bytes);
  // A letter that is lost in a comment does no harm.
  if (lost && (lost.isUnreadable || stripComments(text).includes('\uFFFD')))
    throw refusal(`cannot be read: line ${lost.line}: ${lost.message}`);
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const what = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw refusal(`is not valid JSON at line ${lineAt(error.offset)}: ${what}.`);
  }
  if (!tree) return {};
  const twice = repeatedKey(tree);
  if (twice) throw refusal(`has "${String(twice.value)}" twice, again at line ${lineAt(twice.offset)}.`);
  const result = Config.safeParse(JSON.parse(JSON.stringify(getNodeValue(tree))));
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap(faultsOf).map(({ at, fault }) => {
    const node = findNodeAtLocation(tree, at);
    return `- ${node ? `line ${lineAt(node.offset)}: ` : ''}${fault}`;
  });
  throw refusal(`cannot be used:\n${faults.join('\n')}`);
}

function bytesOf(file: string): Buffer {
  try {
    return fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  } catch (error) {
    throw refusal(`cannot be read: ${messageOf(error)}`);
  }
}

function refusal(problem: string): UserError {
  return new UserError('bad-config', {
    problem: `${CONFIG_FILE} ${problem}`,
    nextSteps: [{ type: 'edit-config' }],
  });
}

function repeatedKey(node: Node): Node | undefined {
  const keys = node.type === 'object' ? (node.children ?? []).flatMap(({ children }) => children?.[0] ?? []) : [];
  const repeated = keys.find((key, index) => keys.findIndex(({ value }) => value === key.value) < index);
  return repeated ?? node.children?.map(repeatedKey).find(Boolean);
}

function faultsOf(issue: z.core.$ZodIssue): { at: (string | number)[]; fault: string }[] {
  const at = issue.path.map((part) => (typeof part === 'number' ? part : String(part)));
  if (issue.code !== 'unrecognized_keys') {
    const where = at.length > 0 ? `"${at.join('.')}"` : 'the whole file';
    return [{ at, fault: `${where} is wrong: ${issue.message.replace(/^Invalid \w+: /, '')}` }];
  }
  return issue.keys.map((key) => {
    const meant = at.length === 0 ? Object.keys(Config.shape).find((known) => isNear(known, key)) : undefined;
    return {
      at: [...at, key],
      fault: `"${[...at, key].join('.')}" is not a known key${meant ? `. Did you mean "${meant}"?` : ''}`,
    };
  });
}

/** The same but for case, separators, and one letter that is added, missing or wrong. */
function isNear(known: string, given: string): boolean {
  const variantsOf = (word: string): string[] => {
    const bare = word.toLowerCase().replace(/[-_]/g, '');
    return [bare, ...Array.from(bare, (_, index) => bare.slice(0, index) + bare.slice(index + 1))];
  };
  const variants = new Set(variantsOf(known));
  return variantsOf(given).some((variant) => variants.has(variant));
}
