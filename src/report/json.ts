import type { ReportInput } from './input';
import { reportOf } from './model';

/** The report for scripts. model/types.ts describes it. */
export function renderJson(input: ReportInput): string {
  return `${JSON.stringify(reportOf(input), null, 2)}\n`;
}
