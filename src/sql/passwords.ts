/** A setting of an address whose value may hold an @, as in ?user=ana@corp. */
export const SETTING_WITH_AT = /[?&](?:user|password|host|options|application_name|ssl[a-z]+)=[^\s&]*/gi;

/** Hides the password of any database address in a text, whether it comes before the host or as a setting. */
export function maskPasswords(text: string): string {
  // A password may hold a bare @ or space, so all is hidden up to the last @ before the next address or line.
  const maskOne = (address: string) => {
    const end = address.replace(SETTING_WITH_AT, (setting) => " ".repeat(setting.length)).lastIndexOf("@");
    const start = /^:\/\/[^\s:/]*:/.exec(address)?.[0].length ?? end;
    const isPort = /^:\/\/[^\s:/]*@[^\s:/]*:\d+(?![^\s/?])/.test(address);
    return start < end && !isPort ? `${address.slice(0, start)}***${address.slice(end)}` : address;
  };
  return text
    .replace(/([?&](?:ssl)?password=)[^\s&]*/gi, "$1***")
    .replace(/:\/\/(?:(?!\s\w+:\/\/).)*/g, maskOne);
}
