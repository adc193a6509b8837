// Lays out the CommonJS build so that the command starts quickly. Most of that time goes on parsing code.
//
//   engine    what a plain fit runs, on the main thread or in a worker
//   start     the command line around it
//   deferred  features that a fit imports but seldom uses; they are required at their first use

/** The seldom used features. What only they import is deferred with them. */
const DEFERRED = [
  "accumulate/(levels/|cluster|serial|summary|save-summary)",
  "data/(memory|keys)",
  "design/(statistics|time/(?!lags))",
  "estimate/(absorb/|descent|elastic-net|penalty|scaling|two-stage|validation)",
  "formula/hypothesis",
  "inference/(anova|compare|effects|hypothesis-test|instruments|sample|sandwich|second-pass/(?!plan))",
  "model/(absorbed-effects|extrapolation|new-rows|response-scale|saved/|score)",
  "node/(drafts|folders)",
  "read/stream-input",
  "run/spool",
].map((pattern) => new RegExp(`/src/${pattern}`));

const COMMAND = /\/(src\/cli|node_modules\/commander)\//;
const withSlashes = (id) => id.replaceAll("\\", "/");

/** The modules that `root` imports, directly or not, without passing through any that `stops`. */
function importsOf(root, graph, stops) {
  const found = new Set([root]);
  for (const id of found) {
    for (const next of graph.getModuleInfo(id)?.importedIds ?? []) if (!stops(next)) found.add(next);
  }
  return found;
}

/** The bundler's `codeSplitting`, given the absolute path of the module that imports all that a plain fit runs. */
export function chunksFrom(root) {
  let all;
  let plain;
  function name(id, graph) {
    all ??= importsOf(root, graph, () => false);
    plain ??= importsOf(root, graph, (next) => DEFERRED.some((pattern) => pattern.test(withSlashes(next))));
    if (!plain.has(id)) return all.has(id) ? "deferred" : undefined;
    return COMMAND.test(withSlashes(id)) ? "start" : "engine";
  }
  return { groups: [{ name }], includeDependenciesRecursively: false };
}

/** The regular expressions in a syntax tree that name Unicode properties, such as \p{L}. */
function unicodePatterns(node) {
  if (typeof node !== "object" || node === null) return [];
  if (node.regex) return /\\p\{/i.test(node.regex.pattern) ? [node] : [];
  return Object.values(node).flatMap(unicodePatterns);
}

/** A bundler plugin that spares V8 the work that a plain fit does not need. */
export function quickStart() {
  return {
    name: "quick start",
    // V8 looks up the properties of a literal as it parses the file, but those of a RegExp call only when it runs.
    transform: {
      filter: { id: /src.(data|model|read).*\.ts$/, code: /\\[pP]\{/ },
      handler(code) {
        return unicodePatterns(this.parse(code, { lang: "ts" })).reduce(
          (text, { raw, regex }) =>
            text.replace(raw, () => `new RegExp(${JSON.stringify(regex.pattern)}, "${regex.flags}")`),
          code,
        );
      },
    },
    renderChunk(code, chunk) {
      const [declaration, variable, call] = /const (\w+) = (require\(.\.\/deferred-.+?\));/.exec(code) ?? [];
      if (!declaration) return;
      // `deferred` requires `engine`, and would see none of its exports while that is still loading.
      const guard = `if (!module.loaded) throw new Error("The top level of a module uses a feature that scripts/quick-start.js defers.");`;
      const loader = `let ${variable}; function loadDeferred() { ${chunk.name === "engine" ? guard : ""} return ${variable} = ${call}; }`;
      return code.replaceAll(`${variable}.`, `(${variable} ?? loadDeferred()).`).replace(declaration, loader);
    },
    // One character beyond ASCII makes Node decode a whole file slowly, and V8 hold it in two bytes a character.
    generateBundle(_options, bundle) {
      const spell = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
      for (const file of Object.values(bundle)) {
        if (file.type === "chunk") file.code = file.code.replace(/[\u0080-\uffff]/g, spell);
      }
    },
  };
}
