export * from "../data/keys.ts";
