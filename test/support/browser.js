import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const CLI = fileURLToPath(new URL("../../dist/cli.cjs", import.meta.url));

/** The program that an environment variable names, or else the first of `names` on PATH. */
export function findProgram(variable, names) {
  const path =
    process.env[variable] ??
    process.env.PATH.split(delimiter)
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .find(existsSync);
  if (path) return path;
  throw new Error(`Put ${names[0]} on PATH, or give its path in the variable ${variable}.`);
}

/** Starts Chromium. */
export function launchBrowser() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser"]);
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"];
  return chromium.launch({ executablePath, args });
}

/** Runs `leastsq web` until `stop` is called. */
export async function startPageServer(...flags) {
  const child = spawn(process.execPath, [CLI, "web", ...flags]);
  const exited = once(child, "close");
  let messages = "";
  child.stderr.on("data", (text) => {
    messages += text;
  });
  const [line] = await Promise.race([once(child.stdout, "data"), exited.then(() => [])]);
  if (!line) throw new Error(messages);
  return { url: String(line).trim(), stop: () => child.kill() && exited };
}

/** A host as plain as can be: it sends no header but the type. `requests` lists the paths asked for. */
export async function startStaticHost(folder) {
  const types = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
  };
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const body = await readFile(join(folder, path)).catch(() => undefined);
    requests.push(path);
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(path)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, stop };
}

/** Opens a page. `faults` gathers its errors, and any request that is not a plain GET to the page's own host. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const { origin } = new URL(url);
  const faults = [];
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()),
  );
  page.on("pageerror", (error) => faults.push(String(error)));
  page.context().on("request", (request) => {
    const target = new URL(request.url());
    const own = target.protocol === "data:" || target.origin === origin;
    if (!own || request.method() !== "GET") faults.push(`${request.method()} ${target}`);
  });
  await page.goto(url);
  return { page, faults };
}
