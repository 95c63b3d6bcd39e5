import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { detectChecks, foundNoTests } from '../../src/checks/detect';
import { folderWith } from '../process/folders';

type Files = Record<string, string>;
type Row = [story: string, files: Files, checks: string[], touched?: string[]];

const manifest = (scripts: Files, rest = {}) => JSON.stringify({ scripts, ...rest });
const npm = (scripts: Files, rest = {}) => ({ 'package.json': manifest(scripts, rest) });
const TYPESCRIPT = { devDependencies: { typescript: '5' } };
const API = { 'packages/api/package.json': manifest({ test: 'mocha' }) };
const IN_API = ['packages/api/src/a.js'];
const WORKSPACES = { workspaces: ['packages/*'] };
const PYTEST = { 'pyproject.toml': '[project]\ndependencies = ["pytest"]\n', 'tests/test_a.py': '' };
const GRADLE = 'test --no-daemon --console=plain';

function checksOf(files: Files, touched: string[] = [], windows = false) {
  const root = folderWith(files);
  return detectChecks({ root, touched, env: { PATH: `${root}/.bin` }, windows });
}

// prettier-ignore
const ROWS: Row[] = [
  ['an empty folder', {}, []],
  ['npm', npm({ test: 'jest', 'type-check': 'tsc' }), ['npm test', 'npm run type-check']],
  ["npm's placeholder", npm({ test: 'echo "Error: no test specified" && exit 1' }), []],
  ['pnpm', { ...npm({ test: 'vitest' }), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  ['yarn, declared', { ...npm({ test: 'jest' }, { packageManager: 'yarn@4.1.0' }), 'package-lock.json': '' }, ['yarn test']],
  ['a stale lockfile', { ...npm({ test: 'jest' }), 'yarn.lock': '', 'package-lock.json': '', '.bin/npm': '#!' }, ['npm test']],
  ["bun's script", { ...npm({ test: 'vitest' }), 'bun.lock': '' }, ['bun run test']],
  ["bun's own runner", { ...npm({}), 'bun.lock': '', 'src/a.test.ts': '' }, ['bun test']],
  ['TypeScript with no script', { ...npm({}, TYPESCRIPT), 'tsconfig.json': '{ /* none */ }' }, ['npx --no-install tsc --noEmit']],
  ['project references', { ...npm({}, TYPESCRIPT), 'tsconfig.json': '{"files":[],"references":[{"path":"./a.json"}]}' }, ['npx --no-install tsc --build']],
  ['tests that check types', { ...npm({ pretest: 'tsc', test: 'mocha' }, TYPESCRIPT), 'tsconfig.json': '{}' }, ['npm test']],
  ['a watcher beside a script that ends', npm({ test: 'jest --watch', 'test:ci': 'jest' }), ['npm run test:ci']],
  ['a watcher alone', npm({ test: 'npm run unit', unit: 'vitest watch --ui' }), ["npm exec -c 'vitest run'"]],
  ['Angular', npm({ test: 'ng test' }), ["npm exec -c 'ng test --watch=false'"]],
  ['watching switched off', npm({ test: 'jest --watchAll=false -w 2' }), ['npm test']],
  ['nodemon', npm({ test: 'nodemon --exec mocha' }), []],
  ['an untouched sub-project', API, []],
  ['a touched sub-project', { ...API, 'pnpm-lock.yaml': '' }, ['cd packages/api && pnpm test'], IN_API],
  ['a root that runs its workspaces', { ...API, ...npm({ test: 'npm test --workspaces' }, WORKSPACES) }, ['npm test'], IN_API],
  ['a pnpm workspace', { ...API, ...npm({ test: 'pnpm -r test' }), 'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n" }, ['pnpm test'], IN_API],
  ['a root that enters the folder', { ...API, ...npm({ test: 'npm --prefix packages/api test' }) }, ['npm test'], IN_API],
  ['a root with tests of its own', { ...API, ...npm({ test: 'mocha' }, WORKSPACES) }, ['npm test', 'cd packages/api && npm test'], IN_API],
  ['a fixture', { 'test/fixtures/a/package.json': manifest({ test: 'x' }) }, [], ['test/fixtures/a/package.json', '../a/b']],
  ['Python before any test', { 'pyproject.toml': '', '.venv/lib/test_x.py': '' }, []],
  ['pytest with no manifest', { 'test_a.py': '' }, ['python3 -m pytest']],
  ['a virtual environment', { ...PYTEST, '.venv/bin/python': '#!' }, ['.venv/bin/python -m pytest']],
  ['uv', { ...PYTEST, 'uv.lock': '', '.bin/uv': '#!', '.venv/bin/python': '#!' }, ['uv run python -m pytest']],
  ['Poetry and mypy', { ...PYTEST, 'poetry.lock': '', 'mypy.ini': '[mypy]\n', 'requirements-dev.txt': 'mypy' }, ['poetry run python -m pytest', 'poetry run python -m mypy .']],
  ['unittest', { 'tests/test_a.py': 'import unittest\n' }, ['python3 -m unittest discover -s tests']],
  ['Django', { 'manage.py': '', 'shop/tests.py': '' }, ['python3 manage.py test --noinput']],
  ['a Python back end', { 'api/requirements.txt': '', 'api/test_a.py': '', '.venv/bin/python': '#!' }, ['cd api && ../.venv/bin/python -m pytest'], ['api/a.py']],
  ['a Cargo workspace', { 'Cargo.toml': '[workspace]\nexclude = ["b"]\n', 'a/Cargo.toml': '', 'b/Cargo.toml': '' }, ['cargo test --workspace', 'cd b && cargo test'], ['b/x.rs', 'a/x.rs']],
  ['a Cargo workspace in dotted keys', { 'Cargo.toml': 'workspace.exclude = ["b c"]\n', 'a/Cargo.toml': '', 'b c/Cargo.toml': '' }, ['cargo test --workspace', "cd 'b c' && cargo test"], ['b c/x.rs', 'a/x.rs']],
  ['a header inside a string', { 'Cargo.toml': '[package]\ndescription = """\n[workspace]\n"""\n' }, ['cargo test']],
  ['a broken Cargo.toml', { 'Cargo.toml': '[workspace]\nmembers = [' }, ['cargo test']],
  ['pytest under a quoted header', { 'pyproject.toml': '\ufeff[tool."pytest".ini_options]\r\npython_files = "check_*.py"\r\n', 'check_a.py': '' }, ['python3 -m pytest']],
  ['mypy in dotted keys', { 'pyproject.toml': '[tool]\nmypy.files = ["src"]\n', 'requirements.txt': 'mypy', 'a.py': '' }, ['python3 -m mypy']],
  ['pytest in setup.cfg', { 'setup.cfg': '[tool:pytest] # ours\r\npython_files:\r\n  a_*.py\r\n# old\r\n\r\n  check_*.py\r\n', 'check_a.py': '' }, ['python3 -m pytest']],
  ['a broken pyproject.toml', { 'pyproject.toml': '[tool.pytest.ini_options\n', 'test_a.py': '' }, ['python3 -m pytest']],
  ['a nested Go module', { 'go.mod': '', 'a/go.mod': '' }, ['go test ./...', 'cd a && go test ./...'], ['a/x.go']],
  ['a Go workspace', { 'go.work': 'use (\n\t./a\n)\n', 'a/go.mod': '' }, ['go test ./a/...'], ['a/x.go']],
  ['Maven modules', { 'pom.xml': '<module>a</module>', mvnw: '#!', 'a/pom.xml': '', 'b/pom.xml': '' }, ['./mvnw -B test', 'cd b && ../mvnw -B test'], ['a/X.java', 'b/X.java']],
  ['a Gradle wrapper that is not executable', { 'settings.gradle.kts': '', gradlew: '', 'app/build.gradle.kts': '' }, [`sh ./gradlew ${GRADLE}`], ['app/X.kt']],
  ['a solution', { 'My Shop.sln': '"T", "t\\T.csproj"', 't/T.csproj': 'xunit' }, ["dotnet test 'My Shop.sln'"], ['t/A.cs']],
  ['.NET with no tests', { 'App.csproj': '' }, ['dotnet build App.csproj']],
  ['Make', { Makefile: 'A := b\nall:\n\tcc a.c\ncheck: all\n\t./run\n' }, ['make check']],
  ['a target that only runs the tool', { 'go.mod': '', Makefile: 'GO = go\ntest:\n\t@echo hi\n\t$(GO) test ./...\n' }, ['go test ./...']],
  ['a target that does more', { 'go.mod': '', Makefile: 'test:\n\t./prepare\n\tgo test ./...\n' }, ['make test']],
  ['a script that runs make', { ...npm({ test: 'make test' }), Makefile: 'test:\n\t./run\n' }, ['npm test']],
  ['broken manifests', { 'package.json': '{"scripts": [1, {', 'tsconfig.json': '\0', 'Makefile/x': '', 'pyproject.toml': '[[[', 'a.sln': '' }, []],
];

describe.skipIf(process.platform === 'win32')('detected checks', () => {
  test.each(ROWS)('%s', (...[, files, checks, touched]) => {
    expect(checksOf(files, touched)).toEqual(checks);
  });

  test('are written for cmd.exe on Windows', () => {
    const files = { ...PYTEST, '.venv/Scripts/python.exe': '', 'a b/c/build.gradle': '', 'a b/c/gradlew.bat': '' };
    expect(checksOf(files, ['a b/c/X.kt'], true)).toEqual([
      '.venv\\Scripts\\python -m pytest',
      `cd "a b\\c" && .\\gradlew.bat ${GRADLE}`,
    ]);
  });

  test('really run, in a folder with an awkward name and from a script that would watch', () => {
    const name = "-it's $HOME & more";
    const root = folderWith({
      [`${name}/package.json`]: manifest({ test: 'GREETING="a b" node --test --watch' }),
      [`${name}/a.test.js`]: "require('node:test')('greets with ' + process.env.GREETING, () => {});",
    });
    const [command] = detectChecks({ root, touched: [`${name}/a.test.js`], env: process.env, windows: false });
    const { status, stdout } = spawnSync(command!, { cwd: root, shell: true, encoding: 'utf8', timeout: 50_000 });
    expect([status, stdout]).toEqual([0, expect.stringContaining('greets with a b')]);
    expect(foundNoTests({ exitCode: status, output: stdout })).toBe(false);
  });
});

describe('a check that found no tests', () => {
  test("is known from what Node's own runner prints", () => {
    const { status, stdout } = spawnSync(process.execPath, ['--test'], { cwd: folderWith(), encoding: 'utf8' });
    expect(foundNoTests({ exitCode: status, output: stdout })).toBe(true);
  });

  test.each([
    [1, 'No tests found, exiting with code 1'],
    [1, '\x1b[31mNo test files found, exiting with code 1\x1b[0m\r\n'],
    [1, 'Error: No test files found: "test"'],
    [5, 'collected 0 items\n\n====== no tests ran in 0.01s ======'],
    [0, '?   \tshop\t[no test files]'],
    [0, 'running 0 tests\n\ntest result: ok. 0 passed; 0 failed'],
    [0, '[INFO] No tests to run.'],
    [0, '> Task :app:test NO-SOURCE\nBUILD SUCCESSFUL'],
  ])('is one that exits %i with %j', (exitCode, output) => {
    expect(foundNoTests({ exitCode, output })).toBe(true);
  });

  test.each([
    [0, ''],
    [5, 'something else'],
    [null, 'No tests found'],
    [1, 'No tests found\nTests: 1 failed, 1 total'],
    [1, '?   \tshop\t[no test files]\n./a.go:3: undefined: x'],
    [0, '?   \tshop\t[no test files]\nok  \tshop/cart\t0.01s'],
    [0, 'running 2 tests\nDoc-tests\nrunning 0 tests'],
    [0, '> Task :a:test NO-SOURCE\n> Task :b:test\n'],
  ])('is not one that exits %j with %j', (exitCode, output) => {
    expect(foundNoTests({ exitCode, output })).toBe(false);
  });
});
