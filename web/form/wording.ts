import { type OptionUse, respell } from "leastsq";
import { FIELDS, type OptionName } from "./fields.ts";

interface Notice {
  readonly message: string;
  readonly options?: readonly OptionUse[];
}

/** How the library starts a message about an option that it refuses. */
const REFUSAL = /^The option (\w+)/;

function fieldFor(option: string | undefined = ""): OptionName | undefined {
  if (option === "ridge" || option === "lasso") return "lambda";
  return Object.hasOwn(FIELDS, option) ? (option as OptionName) : undefined;
}

function spell({ name, value }: OptionUse): string {
  const field = fieldFor(name);
  if (!field) return `the option ${name}`;
  const { label, choices = {} } = FIELDS[field];
  if (value === undefined) return `“${label}”`;
  const choice = Object.keys(choices).find((text) => choices[text] === value);
  return `“${label}” set to “${choice ?? value}”`;
}

/** An error or a warning, with the labels of the page's fields in place of the library's options. */
export function inPageWords(notice: Notice): string {
  return respell(notice, spell).replace(REFUSAL, (words, name) => (fieldFor(name) ? spell({ name }) : words));
}

/** The fields that an error refuses or recommends. */
export function fieldsNamedBy({ message, options = [] }: Notice): OptionName[] {
  const names = [REFUSAL.exec(message)?.[1], ...options.map(({ name }) => name)];
  return names.flatMap((name) => fieldFor(name) ?? []);
}
