import path from 'node:path';
import { filesIn } from '../files';
import { type Claim, type Format, nothing } from './format';

const documents = (folder: string): string[] => filesIn(folder, 'requirements.md', 'bugfix.md', 'design.md');

/** Any Markdown checklist. It is never searched for: a person points at it. */
export const plain = {
  name: 'plain',
  places: [],
  taskFilesAt: nothing,
  claim: (taskFile: string): Claim => ({ name: path.parse(taskFile).name, project: path.dirname(taskFile) }),
  numbersItsTasks: false,
  documents,
  definitions: documents,
  quoted: nothing,
  named: nothing,
} satisfies Format;
