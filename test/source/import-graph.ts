// Who imports whom, as TypeScript reads and resolves it.
import path from 'node:path';
import ts from 'typescript';

const RESOLUTION = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };

export type Graph = Map<string, string[]>;

/** Each source file in these folders, with those of them that it imports: for types alone and by `import()` too. */
export function importGraph(root: string, folders: string[]): Graph {
  const files = folders.flatMap((folder) => ts.sys.readDirectory(path.join(root, folder), ['.ts', '.tsx'])).sort();
  const nameOf = (file: string) => path.relative(root, file).replaceAll(path.sep, '/');
  const importsOf = (file: string) =>
    specifiersOf(file).flatMap((specifier) => {
      const found = ts.resolveModuleName(specifier, file, RESOLUTION, ts.sys).resolvedModule?.resolvedFileName;
      return found && files.includes(found) ? nameOf(found) : [];
    });
  return new Map(files.map((file) => [nameOf(file), importsOf(file)]));
}

function specifiersOf(file: string): string[] {
  const specifiers: string[] = [];
  const visit = (node: ts.Node) => {
    const specifier = specifierOf(node);
    if (specifier && ts.isStringLiteralLike(specifier)) specifiers.push(specifier.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, ts.sys.readFile(file), ts.ScriptTarget.Latest));
  return specifiers;
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return node.argument.literal;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) return node.arguments[0];
  return undefined;
}

/** The shortest cycle through each file that is on one, as `a -> b -> a`, each once. */
export function cyclesOf(graph: Graph): string[] {
  const cycles = [...graph.keys()].flatMap((file) => {
    const cycle = shortestCycle(graph, file);
    if (!cycle) return [];
    const first = cycle.indexOf(cycle.toSorted()[0]);
    return [...cycle.slice(first), ...cycle.slice(0, first + 1)].join(' -> ');
  });
  return [...new Set(cycles)].sort();
}

function shortestCycle(graph: Graph, start: string): string[] | null {
  // A Map is iterated with what is added to it meanwhile, which makes this a breadth-first search.
  const routes = new Map([[start, [start]]]);
  for (const [file, route] of routes) {
    for (const next of graph.get(file)) {
      if (next === start) return route;
      if (!routes.has(next)) routes.set(next, [...route, next]);
    }
  }
  return null;
}
