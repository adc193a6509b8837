/** A piece of SQL. One that is used in several places is computed once, as a column of a subquery. */
export interface Sql {
  readonly parts: readonly (string | Sql)[];
  /** Set on a column of the innermost query. */
  readonly name?: string;
  /** Set on a window function, which cannot stand inside an aggregate or another one. */
  readonly isWindow?: boolean;
}

export function sql(texts: TemplateStringsArray, ...values: (string | Sql)[]): Sql {
  return { parts: texts.flatMap((text, index) => (index === 0 ? [text] : [values[index - 1], text])) };
}

export function joinSql(items: readonly (string | Sql)[], separator: string): Sql {
  return { parts: items.flatMap((item, index) => (index === 0 ? [item] : [separator, item])) };
}

export function named(name: string): Sql {
  return { parts: [], name };
}

/** `call OVER (PARTITION BY keys order)`. */
export function over(call: Sql, keys: readonly Sql[], order: Sql | string = ""): Sql {
  const partition = keys.length > 0 ? sql`PARTITION BY ${joinSql(keys, ", ")} ` : "";
  return { ...sql`${call} OVER (${partition}${order})`, isWindow: true };
}

export function allOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? joinSql(conditions, " AND ") : sql`true`;
}

export function anyOf(conditions: readonly Sql[]): Sql {
  return conditions.length > 0 ? sql`(${joinSql(conditions, " OR ")})` : sql`false`;
}

/** The value, or NULL, which aggregates pass over. */
export function only(condition: Sql, value: Sql | string): Sql {
  return sql`CASE WHEN ${condition} THEN ${value} END`;
}

/** The text of a piece, with nothing shared. */
export function inline({ name, parts }: Sql): string {
  return name ?? parts.map((part) => (typeof part === "string" ? part : inline(part))).join("");
}

/** A column of the subquery at `layer`, counted from the inside, that is carried out as far as `lastUse`. */
interface Shared {
  readonly name: string;
  readonly text: string;
  readonly layer: number;
  lastUse: number;
}

function childrenOf({ parts }: Sql): Sql[] {
  return parts.filter((part) => typeof part !== "string");
}

/**
 * `SELECT outputs FROM source tail`, with a subquery around the source for each round of shared values. The outputs
 * are named by `prefix` and their places.
 */
export function writeSelect(
  outputs: readonly Sql[],
  source: string,
  tail: Sql,
  fence: string,
  prefix = "r",
): string {
  const list = joinSql(
    outputs.map((output, index) => sql`${output} AS ${prefix}${String(index)}`),
    ", ",
  );
  const uses = new Map<Sql, number>();
  const visit = (node: Sql) => {
    uses.set(node, (uses.get(node) ?? 0) + 1);
    if (uses.get(node) === 1) childrenOf(node).forEach(visit);
  };
  [list, tail].forEach(visit);

  const columns = new Map<Sql, Shared>();
  const write = (node: Sql, read: Sql[]): string =>
    node.parts
      .map((part) => {
        if (typeof part === "string") return part;
        if (!part.name && !part.isWindow && uses.get(part) === 1) return write(part, read);
        read.push(part);
        return columnOf(part).name;
      })
      .join("");
  const layerAfter = (read: Sql[]): number => {
    const layer = 1 + read.reduce((deepest, node) => Math.max(deepest, columnOf(node).layer), 0);
    for (const column of read.map(columnOf)) column.lastUse = Math.max(column.lastUse, layer);
    return layer;
  };
  const columnOf = (node: Sql): Shared => {
    let column = columns.get(node);
    if (!column) {
      const read: Sql[] = [];
      const text = write(node, read);
      const layer = node.name ? 0 : layerAfter(read);
      column = { name: node.name ?? `v${columns.size}`, text, layer, lastUse: 0 };
      columns.set(node, column);
    }
    return column;
  };

  const read: Sql[] = [];
  const [head, end] = [write(list, read), write(tail, read)];
  const top = layerAfter(read);
  let from = source;
  for (let at = 1; at < top; at++) {
    const live = [...columns.values()].filter(({ layer, lastUse }) => layer <= at && lastUse > at);
    const selected = live.map(({ name, text, layer }) => (layer === at ? `${text} AS ${name}` : name));
    from = `SELECT ${selected.join(", ")} FROM (${from}) t${fence}`;
  }
  return `SELECT ${head} FROM (${from}) t ${end}`.trimEnd();
}
