// The names that tools give to what they generate.
import fs from 'node:fs';
import path from 'node:path';

const TEST_OUTPUT = /^(?:coverage|htmlcov|\.nyc_output|test-results|playwright-report|TestResults)$/;
const BUILD_OUTPUT =
  /^(?:dist.*|build.*|_build|cmake-build.*|out|output|target|obj|bin|vendor|deps|Pods|tmp|temp|logs?|var|site|_site|public|storybook-static)$/;
const TEST_OUTPUT_FILE =
  /^(?:\.coverage|coverage\.(?:out|xml|json|txt|html)|cover\.out|lcov\.info|junit[\w.-]*\.xml|\.eslintcache|\.phpunit\.result\.cache|.*\.tsbuildinfo)$/;
const MANIFEST =
  /^(?:package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|composer\.json|Gemfile|CMakeLists\.txt|pubspec\.yaml|mix\.exs|.*\.\w\wproj)$/;

/** Whether the file is coverage, a test report or a checker's cache, by its name or that of a folder above it. */
export function isTestOutput(root: string, file: string): boolean {
  const names = file.split('/');
  const isNamed = (name: string, index: number): boolean =>
    (index === names.length - 1 ? TEST_OUTPUT_FILE : TEST_OUTPUT).test(name);
  return names.some((name, index) => isNamed(name, index) && isProjectFolder(root, names.slice(0, index).join('/')));
}

export function isOutputFolder(root: string, folder: string): boolean {
  const { dir, base } = path.posix.parse(folder);
  return (TEST_OUTPUT.test(base) || BUILD_OUTPUT.test(base)) && isProjectFolder(root, dir);
}

/** Tools write beside a project's manifest. Elsewhere, as in src/coverage or src/build, such a name is the author's. */
function isProjectFolder(root: string, folder: string): boolean {
  const place = path.join(root, folder);
  return folder === '' || (fs.existsSync(place) && fs.readdirSync(place).some((name) => MANIFEST.test(name)));
}
