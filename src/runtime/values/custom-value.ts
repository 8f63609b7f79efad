import type { Json } from "./table.ts";

/**
 * The base of a value type that a step brings with it, such as an image. Programs and planners see its public fields,
 * as they would a record's. What it keeps in `#private` fields passes from step to step and goes nowhere else.
 *
 * @example
 * ```ts
 * class Sound extends CustomValue {
 *   readonly type = "sound";
 *   readonly seconds = 3;
 *   preview(): string {
 *     return `${this.seconds} s`;
 *   }
 * }
 * ```
 */
export abstract class CustomValue {
  /** What kind of value this is, such as `image`. */
  abstract readonly type: string;

  /** Small JSON that a Result carries beside the public fields, such as a thumbnail. No planner reads it. */
  abstract preview(): Json;
}
