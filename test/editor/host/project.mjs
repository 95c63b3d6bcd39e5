import { fileURLToPath } from 'node:url';
import { Project, specFile } from '../support/project.mjs';

export const SUITE = fileURLToPath(new URL('suite.cjs', import.meta.url));

/** The workspace that the host suite expects. Its check needs no shell script, so that it also runs on Windows. */
export function hostProject(place) {
  return new Project(place, 'host', {
    files: {
      [specFile('greeting')]: '- [ ] 1. Greet\n  - _Requirements: 9.9_\n',
      [specFile('greeting', 'requirements.md')]: '### Requirement 1\n\n#### Acceptance Criteria\n\n1. It SHALL greet\n',
    },
    config: { checks: ['git --version'] },
  });
}
