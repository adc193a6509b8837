import { decode, Parser } from "saxen";

/** As written, with their entities. `attribute` decodes one. */
export type Attributes = Readonly<Record<string, string | undefined>>;

/** Elements are named without their namespace prefix, which differs among the programs that write workbooks. */
export interface XmlVisitor {
  open?(name: string, attributes: () => Attributes): void;
  /** `text` is what stood between the last opening tag and this closing tag. */
  close?(name: string, text: string): void;
}

/** Visits the elements of a document as its bytes arrive. Malformed XML throws. */
export async function visitXml(pieces: AsyncIterable<Uint8Array>, visitor: XmlVisitor): Promise<void> {
  const parser = new Parser();
  let text = "";
  parser.on("openTag", (name, attributes) => {
    text = "";
    visitor.open?.(localName(name), attributes);
  });
  parser.on("closeTag", (name) => visitor.close?.(localName(name), text));
  parser.on("text", (more) => {
    text += decodeEntities(more);
  });
  parser.on("cdata", (more) => {
    text += more;
  });
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for await (const piece of pieces) parser.write(decoder.decode(piece, { stream: true }));
  parser.end();
}

/** The decoded value of an attribute, whatever its prefix, or "" if there is none. */
export function attribute(attributes: Attributes, name: string): string {
  const key = Object.keys(attributes).find((written) => localName(written) === name);
  return decodeEntities(attributes[key ?? name] ?? "");
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

function decodeEntities(text: string): string {
  if (!text.includes("&")) return text;
  // saxen cuts a numbered character to 16 bits.
  return text.replace(/&(?:#(x[\da-f]+|\d+)|\w+);/gi, (entity, code) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : decode(entity),
  );
}
