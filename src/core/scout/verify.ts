// Which of the Planner's commands may run without asking.

const WORD = /[\p{L}\p{N}_./:@=,+#-]+/u.source;
/** A word, or words in quotes. No shell gives any of these characters a meaning. */
const ARGUMENT = new RegExp(` +(?!#)(${WORD}|"${WORD}(?: ${WORD})*"|'${WORD}(?: ${WORD})*')`, 'guy');
/** An absolute path, a way out of the repository, or an address. */
const ELSEWHERE = /(?:^|[=:,"' ])\/|(?:^|[=/"' ])\.\.(?:$|[/"' ])/;
/** Options with which test runners load other code, or write where they are told. */
const POWERFUL = /^-(?:[er]$|-?[\w-]*(?:exec|eval|shell|require|import|loader|basetemp|update))/i;
/** To these programs a bare word is one more target to build, such as "deploy". */
const BUILD_TOOL = /(?:^|[\s/\\])(?:g?make|just|rake|mvnw?|gradlew?)(?:\.\w+)?(?:\s|$)/;

/** Whether the command is one of the project's checks, with nothing but plain arguments after it. */
export function isNarrowedCheck(command: string, checks: readonly string[]): boolean {
  return checks.some((written) => {
    const check = written.trim();
    if (command === check) return true;
    if (!command.startsWith(check) || /[;&|]$/.test(check)) return false;
    const rest = command.slice(check.length);
    const matches = [...rest.matchAll(ARGUMENT)];
    if (matches.map(([whole]) => whole).join('') !== rest) return false;
    const args = matches.map(([, argument = '']) => argument.replace(/^["']|["']$/g, ''));
    const isTarget = (argument: string, index: number): boolean =>
      BUILD_TOOL.test(check) && !/^-|=/.test(argument) && args[index - 1] !== '--tests';
    return !args.some((each, index) => ELSEWHERE.test(each) || POWERFUL.test(each) || isTarget(each, index));
  });
}
