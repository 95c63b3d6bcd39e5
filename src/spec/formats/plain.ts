import path from 'node:path';
import { filesIn } from '../files';
import { type Claim, type Format } from './format';

const documents = (folder: string): string[] => filesIn(folder, 'requirements.md', 'bugfix.md', 'design.md');

/** This format covers any Markdown checklist. The search never finds one, so the person gives its path. */
export const plain = {
  name: 'plain',
  places: [],
  claim: (taskFile: string): Claim => ({ name: path.parse(taskFile).name, project: path.dirname(taskFile) }),
  numbersItsTasks: false,
  documents,
  definitions: documents,
} satisfies Format;
