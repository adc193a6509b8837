import type { ErrorCode, GroupFit, GroupOptions, OptionUse, RowSample, SavedModel, Warning } from "leastsq";
import type { Progress, ReadOptions, Source } from "leastsq/formats";
import type { PictureOptions, PlotKind } from "leastsq/plot";

export interface ReadRequest {
  readonly files: readonly File[];
  readonly reading: ReadOptions;
}

export interface FitRequest extends ReadRequest {
  readonly formula?: string;
  readonly options: Partial<GroupOptions>;
}

export type Outline = Pick<Source, "fields" | "preview">;

/** An analysis in a form that can pass between threads. */
export interface SavedAnalysis {
  readonly model: SavedModel;
  readonly sample: RowSample;
}

/** Fits by group: the first groups to show, and all of them to download. */
export interface GroupTable {
  readonly by: readonly string[];
  readonly size: number;
  readonly first: readonly GroupFit[];
  readonly warnings: readonly Warning[];
  readonly csv: Blob;
}

/** What a worker can be asked to do. */
export interface Jobs {
  /** Opens the files that later fits read. */
  open(request: ReadRequest): Promise<Outline>;
  fit(request: Pick<FitRequest, "formula" | "options">): Promise<SavedAnalysis>;
  fitGroups(request: Pick<FitRequest, "formula" | "options">): Promise<GroupTable>;
  kinds(request: { readonly analysis: SavedAnalysis }): Promise<PlotKind[]>;
  picture(request: {
    readonly analysis: SavedAnalysis;
    readonly kind: PlotKind;
    readonly options?: PictureOptions;
  }): Promise<string>;
  /** `data` names the files. */
  report(request: { readonly analysis: SavedAnalysis; readonly data: string }): Promise<string>;
}

/** What a worker tells while it fits. `estimate` is the model as soon as the first pass has decided it. */
export interface News {
  readonly progress?: Progress;
  readonly estimate?: SavedModel;
}

export interface Failure {
  readonly message: string;
  readonly code?: ErrorCode;
  readonly options?: readonly OptionUse[];
}

export interface Call {
  readonly id: number;
  readonly job: keyof Jobs;
  readonly request: unknown;
}

export type Reply =
  { readonly news: News } | { readonly id: number; readonly value?: unknown; readonly failure?: Failure };
