import { types } from "node:util";
import { LeastsqError } from "../core/error.ts";
import { printable } from "../core/text.ts";

const PERMISSION = ["permission is denied", "Check the permissions of the file and its folder."] as const;
const NO_ROOM = ["the disk is full", "Free some space, or use another disk."] as const;

const CAUSES: Readonly<Record<string, readonly [cause: string, remedy: string]>> = {
  ENOENT: ["there is no such file or folder", "Check the path."],
  ENOTDIR: ["part of the path is not a folder", "Check the path."],
  EISDIR: ["it is a folder", "Name a file."],
  EACCES: PERMISSION,
  EPERM: PERMISSION,
  EROFS: ["the disk is read-only", "Choose another folder."],
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EPIPE: ["the pipe was closed", "Check the program at its other end."],
};

/** A failed system call in plain words. Any other error is returned as it is. */
export function ioError(error: unknown, action: "read" | "written", file: string): unknown {
  if (!(types.isNativeError(error) && "syscall" in error && "code" in error)) return error;
  const [cause, remedy] = CAUSES[String(error.code)] ?? [printable(error.message), "Check the path."];
  return new LeastsqError("IO", `It cannot be ${action}: ${cause}.`, {
    remedy,
    place: { file },
    cause: error,
  });
}
