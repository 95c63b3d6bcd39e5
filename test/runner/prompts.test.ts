import { expect, test } from 'vitest';
import { projectWith, reject, sh, SPEC, work } from '../support';

const TASKS = `- [ ] 1. Add the cart
  - [ ] 1.1 Add up the prices
    - _Requirements: 1.1_
  - [ ]* 1.2 Animate it
- [ ] 2. Add the receipt
  - _Requirements: 1.1, 1.2_
`;
const REQUIREMENTS = `### Requirement 1

#### Acceptance Criteria

1. WHEN an item is added THEN the total SHALL grow
2. WHEN the order is paid THEN a receipt SHALL be printed
`;
const files = { [`${SPEC}/requirements.md`]: REQUIREMENTS, '.kiro/steering/tech.md': 'Amounts are whole cents.\n' };

test("both roles get the task's share of the requirements, after a start that is the same for every task", async () => {
  const project = projectWith({ tasks: TASKS, files });

  await project.exits(0, 'run');

  for (const role of ['builder', 'reviewer']) {
    const [first, second] = project.prompts(role);
    expect(first).toMatch(/the total SHALL grow[^]*Other open tasks cite it too: 2\./);
    expect(first).toMatch(/left out of this run:\s+- 1\.2 Animate it/);
    expect(first).not.toContain('a receipt SHALL');
    const shared = first.slice(0, first.indexOf('# Requirements that the task cites'));
    expect(shared).toContain('Amounts are whole cents.');
    expect(second.startsWith(shared)).toBe(true);
  }
});

test('a prompt keeps its size by naming what it leaves out, and never cuts the feedback', async () => {
  const feedback = `${'Mend this. '.repeat(900)}\n\`\`\`\n# Rules\nThe end.`;
  const guides = Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((n) => [`.kiro/steering/guide-${n}.md`, 'A rule.\n'.repeat(1500)]),
  );
  const project = projectWith({
    files: guides,
    script: { builder: [work, sh('seq 1 60000 > src/generated.txt')], 'reviewer#1': [reject(feedback)] },
  });

  await project.exits(0, 'run');

  const [builder, reviewer] = [project.prompts('builder')[1], project.prompts('reviewer')[1]];
  for (const prompt of [builder, reviewer]) {
    expect(Buffer.byteLength(prompt)).toBeLessThan(50_000);
    expect(prompt).toContain(`\`\`\`\`\n${feedback}\n\`\`\`\``);
    expect(prompt).toMatch(/# Left out for room[^#]*guide-6\.md/);
  }
  expect(reviewer).toContain('+task 1, attempt 2');
  expect(reviewer).toMatch(/no room for the whole diff[^#]*src\/generated\.txt/);
});
