// Each renderer, from what the runner gathers.
import * as html from '../../src/report/html';
import * as markdown from '../../src/report/markdown';
import { reportOf, type ReportInput } from '../../src/report/model';

export const renderSummary = (input: ReportInput) => html.renderSummary(reportOf(input));
export const renderMarkdown = (input: ReportInput) => markdown.renderMarkdown(reportOf(input));
export const renderJson = (input: ReportInput) => JSON.stringify(reportOf(input));
