import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { ROOT } from "../cli/run.js";
import { installInto, run } from "./install.js";

const scratch = mkdtempSync(join(tmpdir(), "leastsq-git-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("installing from a git URL builds the whole package", () => {
  // A copy of the working tree, so that uncommitted changes are tested.
  const [repository, project] = ["repository", "project"].map((name) => join(scratch, name));
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  for (const line of [
    "init",
    "add .",
    "-c user.name=test -c user.email=test@example.invalid commit -m Copy",
  ]) {
    run(repository, "git", ...line.split(" "));
  }
  installInto(project, `git+${pathToFileURL(repository)}`);

  const line = "plot fit node_modules/leastsq/examples/houses.csv -o fit.png";
  run(project, join(project, "node_modules/.bin/leastsq"), ...line.split(" "));
  expect(readFileSync(join(project, "fit.png"), "latin1").slice(1, 4)).toBe("PNG");
  expect(existsSync(join(project, "node_modules/leastsq/dist/web/index.html"))).toBe(true);
});
