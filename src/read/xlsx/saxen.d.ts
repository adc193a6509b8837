/** The part of saxen that is used. It ships no types. */
declare module "saxen" {
  export class Parser {
    on(event: "openTag", handle: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag" | "text" | "cdata", handle: (text: string) => void): void;
    write(xml: string): void;
    end(): void;
  }
  export function decode(text: string): string;
}
