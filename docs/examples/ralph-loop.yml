# Runs each open spec as one job, on a branch of its own. Copy it to .github/workflows/ralph-loop.yml.
# Text from the repository reaches a shell only through `env`. Keep it so: an expression inside `run` is run as code.
name: Ralph Loop

on: workflow_dispatch

env:
  # CHANGE THIS. Ralph Loop is not published, so name your copy: a git URL, or the URL of a tarball from `npm pack`.
  RALPH_LOOP_SOURCE: git+https://github.com/OWNER/ralph-loop.git#COMMIT
  # For another agent, change these two and the key in the step "Run the spec".
  AGENT: claude
  AGENT_PACKAGE: '@anthropic-ai/claude-code'

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      specs: ${{ steps.list.outputs.specs }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install Ralph Loop
        run: npm install --global "$RALPH_LOOP_SOURCE"
      - name: List the open specs
        id: list
        run: |
          ralph-loop list --json > "$RUNNER_TEMP/specs.json"
          node - "$RUNNER_TEMP/specs.json" <<'END'
          const { createHash } = require('node:crypto');
          const fs = require('node:fs');
          const { specs } = JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
          for (const { problem } of specs) if (problem) console.log(`::warning::${JSON.stringify(problem)}`);
          // A slug is safe as the name of a branch and of an artifact. The hash tells specs of one name apart.
          const open = specs.filter((each) => each.open > 0).map(({ name, spec }) => {
            const words = name.toLowerCase().slice(0, 40).match(/[a-z0-9]+/g) ?? [];
            return { spec, slug: [...words, createHash('sha256').update(spec).digest('hex').slice(0, 7)].join('-') };
          });
          fs.appendFileSync(process.env.GITHUB_OUTPUT, `specs=${JSON.stringify(open)}\n`);
          END

  run:
    name: ${{ matrix.slug }}
    needs: list
    if: needs.list.outputs.specs != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      contents: write
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        include: ${{ fromJSON(needs.list.outputs.specs) }}
    concurrency: ralph-loop-${{ matrix.slug }}
    env:
      SPEC: ./${{ matrix.spec }}
      BRANCH: ralph-loop/${{ matrix.slug }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install Ralph Loop and the agent
        run: npm install --global "$RALPH_LOOP_SOURCE" "$AGENT_PACKAGE"
      - name: Start or continue the spec's branch
        id: branch
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          if git show-ref --quiet --verify "refs/remotes/origin/$BRANCH"; then
            git checkout -B "$BRANCH" "refs/remotes/origin/$BRANCH"
            if ! git merge --no-edit "$GITHUB_SHA"; then
              echo "::error::$BRANCH cannot take in this commit. Merge it there by hand, or delete the branch to start again."
              exit 1
            fi
          else
            git checkout -B "$BRANCH"
          fi
      # Put here whatever your checks need.
      - name: Install the project's dependencies
        run: if [ -f package-lock.json ]; then npm ci; fi
      - name: Run the spec
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          # Nothing that an agent or a check prints is to be taken for a workflow command.
          resume=$(node -p 'crypto.randomUUID()')
          echo "::stop-commands::$resume"
          code=0
          ralph-loop run "$SPEC" --agent "$AGENT" --mode auto --commit --max-minutes 300 || code=$?
          # In this step, since a report masks the secrets of its own environment.
          ralph-loop report "$SPEC" --format markdown >> "$GITHUB_STEP_SUMMARY"
          cp "$(dirname "$SPEC")/summary.html" "$RUNNER_TEMP/" || true
          echo "::$resume::"
          exit "$code"
      - name: Push the finished tasks
        if: always() && steps.branch.outcome == 'success'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # Each finished task is a commit already. This adds the corrections and times, and nothing unfinished.
          folder=$(dirname "$SPEC")
          git reset --quiet
          git --literal-pathspecs ls-files -z --modified --others --exclude-standard -- \
            "$folder/progress.md" "$folder/specs_time.md" | git update-index --add --remove -z --stdin
          git diff --cached --quiet || git commit --no-verify --message "Record Ralph Loop's progress"
          if [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ]; then
            git -c credential.helper='!gh auth git-credential' push --no-verify origin "HEAD:refs/heads/$BRANCH"
          fi
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: summary-${{ matrix.slug }}
          path: ${{ runner.temp }}/summary.html
          if-no-files-found: ignore
