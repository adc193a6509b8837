// Trino's protocol asks a client to repeat a request that a gateway turned away.
import { setTimeout as sleep } from "node:timers/promises";
import { LeastsqError } from "../../core/error.ts";

const PASSING = [429, 502, 503, 504];
/** In milliseconds: the first wait, which doubles up to the longest, and the most that one request may wait in all. */
const WAITS = { first: 75, longest: 5_000, total: 120_000 };

/** The reply behind a driver's error, if there was one. */
export function replyOf(
  error: unknown,
): { status: number; headers: Record<string, string | undefined> } | undefined {
  return Object(error).response;
}

/** `place` names the request that is next. When it changes, the server has answered, and the waits start afresh. */
export async function withRetries<Result>(
  send: () => Promise<Result>,
  place: () => unknown,
  signal: AbortSignal,
): Promise<Result> {
  let [stuckAt, waited, pause] = [place(), 0, WAITS.first];
  for (;;) {
    try {
      return await send();
    } catch (error) {
      const reply = replyOf(error);
      if (!reply || !PASSING.includes(reply.status)) throw error;
      if (place() !== stuckAt) [stuckAt, waited, pause] = [place(), 0, WAITS.first];
      const wait = Math.max(pause, millisecondsOf(reply.headers["retry-after"]));
      waited += wait;
      if (waited > WAITS.total) {
        throw new LeastsqError(
          "DATABASE",
          `Trino, or a gateway before it, is not taking requests (HTTP ${reply.status}).`,
          { remedy: "Try again later." },
        );
      }
      await sleep(wait, undefined, { signal });
      pause = Math.min(2 * pause, WAITS.longest);
    }
  }
}

/** Retry-After holds seconds or a date. */
function millisecondsOf(header = ""): number {
  return (/^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now()) || 0;
}
