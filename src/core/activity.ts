/** One thing that an agent or a check did. It is shown and logged, and decides nothing. */
export type Activity = Doing & {
  /** The task's name, where several tasks run side by side. */
  task?: string;
};

type Doing =
  /** Words of the agent, or a line that a custom agent printed. */
  | { kind: 'text'; text: string }
  /** A tool call, such as "Bash npm test". */
  | { kind: 'tool'; text: string }
  | { kind: 'edit'; text: string }
  | { kind: 'denied'; text: string }
  /** A retry, a failed tool call, or a line on standard error. */
  | { kind: 'warning'; text: string }
  /** A check starts or ends. */
  | { kind: 'check'; text: string };

const SIGNS: Record<Activity['kind'], string> = {
  text: '',
  tool: '› ',
  edit: '✎ ',
  denied: '✗ Denied: ',
  warning: '! ',
  check: '$ ',
};

/** As it stands in a log and in the terminal. */
export function activityLine({ kind, text }: Activity): string {
  return SIGNS[kind] + text;
}
