/** One thing that an agent or a check did. It is shown and logged, and decides nothing. */
export interface Activity {
  kind: keyof typeof SIGNS;
  text: string;
  /** The task's name, where several tasks run side by side. */
  task?: string;
}

/** A `warning` is a retry, a failed tool call, or a line on standard error. */
const SIGNS = { text: '', tool: '› ', edit: '✎ ', denied: '✗ Denied: ', warning: '! ', check: '$ ' };

/** As it stands in a log and in the terminal. */
export function activityLine({ kind, text }: Activity): string {
  return SIGNS[kind] + text;
}
