import path from 'node:path';
import { filesIn, markdownUnder } from '../files';
import { claimBy, type Format, taskFilesOfFolders } from './format';

const deltas = (folder: string): string[] => markdownUnder(path.join(folder, 'specs'), 3);

export const openspec: Format = {
  name: 'openspec',
  // Finished changes lie one level deeper, under archive/, and so are not listed.
  places: ['openspec/changes'],
  taskFilesAt: taskFilesOfFolders,
  claim: claimBy(/\/openspec\/changes\/(?:archive\/)?([^/]+)\/tasks\.md$/i),
  numbersItsTasks: false,
  documents: (folder) => [...filesIn(folder, 'proposal.md', 'design.md'), ...deltas(folder)],
  definitions: deltas,
  quoted: (folder, project) => [
    ...filesIn(project, 'openspec/project.md', 'openspec/config.yaml'),
    ...filesIn(folder, 'proposal.md'),
    ...deltas(folder),
  ],
};
