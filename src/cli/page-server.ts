import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { extname, join } from "node:path";

const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const HEADERS = {
  // The rest of the policy is in the page itself, where it holds on any host; this part cannot be.
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
  Allow: "GET, HEAD",
};

type Reply = readonly [status: number, body: Buffer | string, type?: string];

/** A server of the files in `folder`. They are read now, so no request ever reaches the file system. */
export function createPageServer(folder: string): Server {
  const files = new Map(readFiles(folder));

  function answer({ method, url = "", headers }: IncomingMessage): Reply {
    // Another site can point its own name at 127.0.0.1.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "")) return [403, "Unknown host.\n"];
    if (method !== "GET" && method !== "HEAD") return [405, "Only GET and HEAD are served.\n"];
    const path = url.split("?")[0].replace(/^\/$/, "/index.html");
    const body = files.get(path);
    return body ? [200, body, TYPES[extname(path)]] : [404, "There is no such file.\n"];
  }

  return createServer((request, response) => {
    const [status, body, type = "text/plain"] = answer(request);
    response.writeHead(status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` }).end(body);
  });
}

export function* readFiles(folder: string, prefix = "/"): Generator<[string, Buffer]> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* readFiles(path, `${prefix}${entry.name}/`);
    else yield [prefix + entry.name, readFileSync(path)];
  }
}
