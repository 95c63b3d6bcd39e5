const REPORT_FOLDER =
  /(?:^|\/)(?:coverage|htmlcov|\.nyc_output|test-results|playwright-report|TestResults|surefire-reports)\//;
const REPORT_FILE =
  /(?:^|\/)(?:\.coverage|coverage\.(?:out|xml|json|txt|html)|cover\.out|lcov\.info|junit[\w.-]*\.xml|\.eslintcache|\.phpunit\.result\.cache|[^/]*\.tsbuildinfo)$/;

/** Whether the name is one that tools give to coverage, test results and caches. */
export function isNamedLikeOutput(file: string): boolean {
  return REPORT_FOLDER.test(file) || REPORT_FILE.test(file);
}
