/** An option that a message tells the reader to give, under its name in the library. */
export interface OptionUse {
  readonly name: string;
  readonly value?: string | number | boolean;
}

/** Text as a caller of the library should read it, with the options that it names. */
export interface Advice {
  readonly text: string;
  readonly options: readonly OptionUse[];
}

export function option(name: string, value?: OptionUse["value"]): OptionUse {
  return value === undefined ? { name } : { name, value };
}

function librarySpelling({ name, value }: OptionUse): string {
  return value === undefined ? `the option ${name}` : `{ ${name}: ${JSON.stringify(value)} }`;
}

/**
 * Writes a message that names options, so that the command and the page can each spell them their own way.
 *
 * @example
 * advice`Scale the predictors with ${option("scale", "std")}.`;
 */
export function advice(
  texts: TemplateStringsArray,
  ...parts: readonly (string | number | OptionUse | Advice)[]
): Advice {
  const options: OptionUse[] = [];
  const spell = (part: (typeof parts)[number]) => {
    if (typeof part !== "object") return part;
    options.push(...("text" in part ? part.options : [part]));
    return "text" in part ? part.text : librarySpelling(part);
  };
  return { text: String.raw({ raw: texts }, ...parts.map(spell)), options };
}

/**
 * The message of an error or a warning, with its options spelt for another reader.
 *
 * @example
 * respell(error, ({ name }) => `--${name}`);
 */
export function respell(
  { message, options = [] }: { readonly message: string; readonly options?: readonly OptionUse[] },
  spell: (use: OptionUse) => string,
): string {
  // The longest goes first, because one option's name can begin another's.
  const uses = options.toSorted((a, b) => b.name.length - a.name.length);
  return uses.reduce((text, use) => text.replaceAll(librarySpelling(use), () => spell(use)), message);
}
