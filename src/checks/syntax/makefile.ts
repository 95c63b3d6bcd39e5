/** Make looks for these files in this order. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export interface Makefile {
  rules: Map<string, { prerequisites: string[]; recipe: string[] }>;
  variables: Map<string, string>;
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)?([\w.-]+)\s*(\+|\?|!|:{1,3})?=\s*(.*)$/;
const RULE = /^([^\s:=#][^:=#]*)::?([^;#]*)(?:;(.*))?/;
const MAX_EXPANSIONS = 5;
const MAX_LINE_CHARS = 100_000;

export function parseMakefile(text: string | null): Makefile {
  const makefile: Makefile = { rules: new Map(), variables: new Map([['MAKE', 'make']]) };
  let recipes: string[][] = [];
  for (const line of (text ?? '').replace(/\\\r?\n\s*/g, ' ').split(/\r?\n/)) {
    if (line.startsWith('\t')) {
      if (!/^\s*@?(?:#|$)/.test(line)) for (const recipe of recipes) recipe.push(line.trim());
      continue;
    }
    const [, name, operator, value = ''] = ASSIGNMENT.exec(line.replace(/#.*/, '').trim()) ?? [];
    const [, targets, prerequisites = '', inline] = RULE.exec(line) ?? [];
    if (name !== undefined) {
      const earlier = operator === '+' ? `${makefile.variables.get(name) ?? ''} ` : '';
      makefile.variables.set(name, earlier + value);
    } else if (targets !== undefined && !prerequisites.includes('=')) {
      recipes = wordsOf(targets).map((target) => {
        const rule = makefile.rules.get(target) ?? { prerequisites: [], recipe: [] };
        makefile.rules.set(target, rule);
        rule.prerequisites.push(...wordsOf(prerequisites));
        if (inline?.trim()) rule.recipe.push(inline.trim());
        return rule.recipe;
      });
    }
  }
  return makefile;
}

/** The command lines of a target and of the targets that it needs, but not of those that only build a file. */
export function recipeOf(target: string, makefile: Makefile): string[] {
  const phony = makefile.rules.get('.PHONY')?.prerequisites ?? [];
  const isStep = (name: string): boolean => phony.includes(name) || /^[\w-]*(?:test|check|lint|unit)[\w-]*$/.test(name);
  const reached = new Set([target]);
  const lines: string[] = [];
  for (const name of reached) {
    const { prerequisites = [], recipe = [] } = makefile.rules.get(name) ?? {};
    for (const step of wordsOf(expand(prerequisites.join(' '), makefile)).filter(isStep)) reached.add(step);
    lines.push(...recipe.map((line) => expand(line, makefile).replace(/^[@+]+\s*/, '')));
  }
  return lines;
}

function expand(text: string, { variables }: Makefile): string {
  let expanded = text;
  for (let round = 0; round < MAX_EXPANSIONS && expanded.length < MAX_LINE_CHARS; round++) {
    expanded = expanded.replace(/\$[({]([\w.-]+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
  }
  return expanded;
}

function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}
