import path from 'node:path';
import { filesIn, filesUnder } from '../files';
import { claimBy, type Format, taskFilesOfFolders } from './format';

export const speckit: Format = {
  name: 'speckit',
  places: ['specs', '.specify/specs'],
  taskFilesAt: taskFilesOfFolders,
  claim: claimBy(/\/(?:\.specify\/)?specs\/([^/]+)\/tasks\.md$/i),
  numbersItsTasks: true,
  documents: (folder) => [
    ...filesIn(folder, 'spec.md', 'plan.md', 'research.md', 'data-model.md', 'quickstart.md'),
    ...filesUnder(path.join(folder, 'contracts'), 2),
    // Specs in Kiro's shape are often kept under specs/ too.
    ...filesIn(folder, 'requirements.md', 'design.md'),
  ],
  definitions: (folder) => filesIn(folder, 'spec.md', 'requirements.md', 'design.md'),
  quoted: (folder, project) => [
    ...filesIn(project, '.specify/memory/constitution.md', 'memory/constitution.md'),
    ...filesIn(folder, 'plan.md'),
  ],
};
