// The page's one state. Controls write to it and views follow it; no view reads another's elements.
import type { Model } from "leastsq";
import type { Entries, FieldName } from "./form/fields.ts";
import type { Failure, FitRequest, GroupTable, Outline, SavedAnalysis } from "./work/protocol.ts";

/** A result, with what was asked to get it. It has either a model or groups. */
export interface Fit {
  readonly request: FitRequest;
  readonly model?: Model;
  /** Comes with the second pass over the rows. */
  readonly analysis?: SavedAnalysis;
  readonly groups?: GroupTable;
}

export interface State {
  readonly view: "analyse" | "learn";
  readonly isDark: boolean;
  readonly files: readonly File[];
  readonly isExample: boolean;
  readonly outline?: Outline;
  /** What the fields hold, which may not have been fitted yet. */
  readonly entries: Entries;
  /** The field that was changed last. */
  readonly edited?: FieldName;
  /** What the worker is doing, if anything. */
  readonly activity?: string;
  readonly fit?: Fit;
  /** `field` is the one whose change brought the failure about. */
  readonly failure?: Failure & { readonly field?: FieldName };
  /** The values typed to predict at, by column. */
  readonly predictAt: ReadonlyMap<string, string>;
  /** The models to show side by side. They outlast their files. */
  readonly kept: readonly { readonly model: Model; readonly request: FitRequest }[];
}

export let state: State = {
  view: "analyse",
  isDark: false,
  files: [],
  isExample: false,
  entries: {},
  predictAt: new Map(),
  kept: [],
};

const followers: (() => void)[] = [];

export function update(changes: Partial<State>): void {
  state = { ...state, ...changes };
  for (const follower of followers) follower();
}

/** Changes what a field holds. */
export function enter(name: FieldName, entry: Entries[FieldName]): void {
  update({ entries: { ...state.entries, [name]: entry }, edited: name });
}

/** Calls `show` now, and again whenever one of the values that `pick` takes from the state changes. */
export function follow<const Values extends readonly unknown[]>(
  pick: (state: State) => Values,
  show: NoInfer<(...values: Values) => void>,
): void {
  let shown: Values | undefined;
  const follower = () => {
    const values = pick(state);
    if (shown?.every((value, index) => Object.is(value, values[index]))) return;
    shown = values;
    show(...values);
  };
  followers.push(follower);
  follower();
}
