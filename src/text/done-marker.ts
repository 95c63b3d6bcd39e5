/** Scripts search our output for `<promise>DONE</promise>`, so an agent's copy of it loses its angle brackets. */
export function withoutDoneMarker(text: string): string {
  return text.replace(/<(\/?promise)>/gi, '‹$1›');
}
