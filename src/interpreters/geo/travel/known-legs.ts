import type { Leg } from "../../../kit/geo.ts";
import type { Cell } from "../../../kit/values.ts";

/** Spares DIRECTIONS a second request, which may be billed, for a row that still holds the very line that was routed. */
const legs = new WeakMap<object, Leg>();

/** A leg's line, as a `geometry` cell. */
export function lineOf(leg: Leg | undefined): Cell {
  if (!leg) return null;
  const line = { ...leg.line };
  legs.set(line, leg);
  return line as Cell;
}

export function legDrawnAs(cell: Cell | undefined): Leg | undefined {
  return cell && typeof cell === "object" ? legs.get(cell) : undefined;
}
