import { filesIn } from '../files';
import { claimBy, type Format, taskFilesOfFolders } from './format';

const documents = (folder: string): string[] => filesIn(folder, 'requirements.md', 'bugfix.md', 'design.md');

export const kiro: Format = {
  name: 'kiro',
  places: ['.kiro/specs'],
  taskFilesAt: taskFilesOfFolders,
  claim: claimBy(/\/\.kiro\/specs\/(?:[^/]+\/)*([^/]+)\/[^/]+\.md$/i),
  numbersItsTasks: true,
  documents,
  definitions: documents,
};
