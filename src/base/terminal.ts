/** Writes control characters other than tab and line feed as `\u001b` and so on, so that a terminal obeys none. */
export function escapeForTerminal(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
