// "Start Scout Loop" among the quick fixes of an error or a warning.
import * as vscode from 'vscode';
import type { Origin } from '../panel/messages';
import type { Catalog } from '../specs/catalog';

export function offerScoutAsFix(catalog: Catalog): vscode.Disposable {
  const provideCodeActions = (
    { uri: { fsPath: file } }: vscode.TextDocument,
    _range: vscode.Range,
    { diagnostics }: vscode.CodeActionContext,
  ): vscode.CodeAction[] => {
    const [worst] = diagnostics.toSorted((a, b) => a.severity - b.severity);
    if (!worst || worst.severity > vscode.DiagnosticSeverity.Warning) return [];
    if (!catalog.repositoryAt(file)?.home.store || catalog.ofTaskFile(file)) return [];
    const { start, end } = worst.range;
    const origin: Origin = { file, line: start.line + 1, endLine: end.line + 1, problem: worst.message };
    const action = new vscode.CodeAction('Start Scout Loop', vscode.CodeActionKind.QuickFix);
    action.diagnostics = [worst];
    action.command = { title: action.title, command: 'ralphLoop.scout', arguments: [origin] };
    return [action];
  };
  const providedCodeActionKinds = [vscode.CodeActionKind.QuickFix];
  return vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    { provideCodeActions },
    { providedCodeActionKinds },
  );
}
