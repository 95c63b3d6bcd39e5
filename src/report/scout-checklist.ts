// The Markdown that a Scout loop writes as tasks: its own checklist, and a spec of what it deferred.
import type { Candidate } from '../core/scout/types';
import { escapeInline, escapeLine } from '../text/escape-markdown';

const MAX_GOAL_CHARS = 300;

export function checklistHead(goal: string): string {
  const note = 'Ralph Loop writes this list, and report.md when a run ends. A box that you add here is not worked on.';
  return `# Scout: ${headline(goal)}\n\n${note}\n\n`;
}

export function candidateBox(position: number, title: string, isDone: boolean): string {
  return `- [${isDone ? 'x' : ' '}] ${position}. ${escapeInline(title)}\n`;
}

/** The files of a Kiro spec, by name. */
export function deferredSpec(name: string, goal: string, candidates: readonly Candidate[]): Record<string, string> {
  const tasks = candidates.map(
    ({ title, priority, evidence }, index) =>
      `${candidateBox(index + 1, title, false)}  - Evidence (${priority}): ${escapeInline(evidence)}\n`,
  );
  const origin = `A Scout deferred these while it worked on this goal. They are an agent's words, so read them before you start.`;
  return { 'tasks.md': `# Tasks: ${name}\n\n${origin}\n\n> ${escapeLine(goal)}\n\n${tasks.join('\n')}` };
}

export function headline(goal: string): string {
  const characters = Array.from(goal);
  return escapeInline(characters.length > MAX_GOAL_CHARS ? `${characters.slice(0, MAX_GOAL_CHARS).join('')}…` : goal);
}
