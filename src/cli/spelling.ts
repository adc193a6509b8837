import { type OptionUse, respell } from "../core/advice.ts";

/** The library's options whose flags have other names. */
const RENAMED = new Map([
  ["onRows", "--rows"],
  ["fonts", "--font"],
  ["start", "--theta"],
]);

export function flagOf(option: string): string {
  return RENAMED.get(option) ?? `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** An option as it is typed at a shell. */
function spellFlag({ name, value }: OptionUse): string {
  if (value === undefined || value === true) return flagOf(name);
  if (value === false) return flagOf(name).replace("--", "--no-");
  const text = String(value);
  return `${flagOf(name)} ${/^[\w.,+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`}`;
}

/** The message of an error or a warning, with flags in place of the library's options. */
export function withFlags(notice: Parameters<typeof respell>[0]): string {
  return respell(notice, spellFlag);
}
