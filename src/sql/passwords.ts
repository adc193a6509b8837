/** Hides the password of any database address in a text, whether it comes before the host or as a setting. */
export function maskPasswords(text: string): string {
  // A password may hold a bare @ or space, so all is hidden up to the line's last @.
  return text.replace(/(:\/\/[^\s:/]*:).*@/g, "$1***@").replace(/([?&]password=)[^\s&]*/gi, "$1***");
}
