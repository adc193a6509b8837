import type { XmlVisitor } from "./xml.ts";

/** Joins the runs of a string whose parts have different fonts. It leaves out the phonetic guides of Japanese text. */
export class RichText {
  #text = "";
  #lastRun = 0;

  /** Takes each closing tag inside the string. */
  close(name: string, text: string): void {
    if (name === "t") {
      this.#lastRun = text.length;
      this.#text += text;
    } else if (name === "rPh") this.#text = this.#text.slice(0, this.#text.length - this.#lastRun);
  }

  /** The whole string. The next one starts empty. */
  take(): string {
    const text = unescapeText(this.#text);
    this.#text = "";
    return text;
  }
}

/** A character that XML cannot hold is written as _x000D_. */
export function unescapeText(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** Reads the table of strings that cells refer to by position. */
export function sharedStringsVisitor(strings: string[]): XmlVisitor {
  const rich = new RichText();
  return { close: (name, text) => (name === "si" ? strings.push(rich.take()) : rich.close(name, text)) };
}
