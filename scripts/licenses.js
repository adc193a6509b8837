import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A bundler plugin that ships the licence of every package whose code it bundles. */
export function licenses(fileName) {
  return {
    name: "licenses",
    generateBundle(_options, bundle) {
      const modules = Object.values(bundle).flatMap((chunk) => chunk.moduleIds ?? []);
      const folders = modules.flatMap(
        (id) => /^[^\0]*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? [],
      );
      const notices = [...new Set(folders)].sort().map((folder) => {
        const read = (name) => readFileSync(join(folder, name), "utf8");
        const { name, version, license } = JSON.parse(read("package.json"));
        const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|third_party_notices)/i.test(file));
        return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
      });
      this.emitFile({ type: "asset", fileName, source: notices.join("\n\n") });
    },
  };
}
