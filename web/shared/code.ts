import type { FitRequest } from "../work/protocol.ts";

/** What a terminal would act on, or what would make the text read differently from how it runs. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const LINE_WIDTH = 90;
const REPEATED_FLAGS = ["na", "keep", "numeric", "test", "by"];

/** The command, for bash or zsh in the files' folder. Each flag has the name of the library's option. */
export function commandFor(request: FitRequest): string {
  const flags = Object.entries(optionsOf(request)).flatMap(([name, value]) => {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (typeof value === "boolean") return [value ? `--${flag}` : `--no-${flag}`];
    const repeated = REPEATED_FLAGS.includes(name);
    const values = repeated ? [value].flat() : [value === "\t" ? "tab" : value];
    return values.map((item) => `--${flag} ${shellWord(String(item))}`);
  });
  const formula = request.formula === undefined ? [] : ["-f", request.formula];
  const parts = [["leastsq", "fit", ...pathsOf(request), ...formula].map(shellWord).join(" "), ...flags];
  return parts.join(parts.join(" ").length > LINE_WIDTH ? " \\\n  " : " ");
}

export function typeScriptFor(request: FitRequest): string {
  const paths = pathsOf(request);
  const options = Object.entries(optionsOf(request)).map(
    ([name, value]) => `  ${name}: ${literal(value)},\n`,
  );
  const parts = [literal(paths.length === 1 ? paths[0] : paths), literal(request.formula)];
  if (options.length > 0) parts.push(`{\n${options.join("")}}`);
  const [fit, result, use] =
    request.options.by === undefined
      ? ["fitFile", "model", "console.log(String(model));"]
      : ["fitFileBy", "fits", "for (const fit of fits) console.log(fit);"];
  return `import { ${fit} } from "leastsq/node";\n\nconst ${result} = await ${fit}(${parts.join(", ")});\n${use}`;
}

function optionsOf({ reading, options }: FitRequest): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries({ ...reading, ...options }).filter(([, value]) => value !== undefined),
  );
}

/** A name that starts with a dash would be taken for a flag, or for standard input. */
function pathsOf({ files }: FitRequest): string[] {
  return files.map(({ name }) => (name.startsWith("-") ? `./${name}` : name));
}

function shellWord(word: string): string {
  if (/^[\w.,/+-]+$/.test(word)) return word;
  if (word.search(UNSEEN) < 0) return `'${word.replaceAll("'", "'\\''")}'`;
  const asBytes = (character: string) => encodeURIComponent(character).replaceAll("%", "\\x");
  return `$'${word.replace(/['\\!]/g, (mark) => `\\x${hex(mark, 2)}`).replace(UNSEEN, asBytes)}'`;
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  return String(JSON.stringify(value)).replace(UNSEEN, (character) => `\\u${hex(character, 4)}`);
}

function hex(character: string, digits: number): string {
  return character.charCodeAt(0).toString(16).padStart(digits, "0");
}
