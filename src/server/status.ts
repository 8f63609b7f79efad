import { isProgramFault } from "../runtime/errors.ts";
import type { Result } from "../runtime/results/result.ts";

type FailureStatus = 422 | 500 | 502 | 503 | 504;

const BY_CODE: ReadonlyMap<string, FailureStatus> = new Map([
  ["step_crashed", 500],
  ["provider_failed", 502],
  ["planning_failed", 502],
  ["missing_setting", 503],
  ["temp_unavailable", 503],
  ["deadline_exceeded", 504],
]);

export function httpStatusOf({ error, strategy }: Result): 200 | FailureStatus {
  if (!error) return 200;
  // A fault of the program is the caller's only if the caller wrote it.
  return BY_CODE.get(error.code) ?? (strategy !== null && isProgramFault(error.code) ? 502 : 422);
}
