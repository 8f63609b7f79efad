// The parser trusts a block's lengths and end marks, and would never finish reading one that lacks them.
import Pbf from "pbf";

/** What the parser takes a field for, by its number. It reads these whatever type the field itself states. */
type Layout = { readonly [field: number]: Layout | "number" | "bytes" };

const LENGTH_FIRST = 2;
const [DENSE_IDS, DENSE_TAGS] = [1, 10];

const INFO: Layout = { 1: "number", 2: "number", 3: "number", 4: "number", 5: "number", 6: "number" };
const TAGGED: Layout = { 1: "number", 4: INFO };
const NODE: Layout = { ...TAGGED, 8: "number", 9: "number" };
const DENSE: Layout = { [DENSE_IDS]: "bytes", 5: {}, [DENSE_TAGS]: "bytes" };
const GROUP: Layout = { 1: NODE, 2: DENSE, 3: TAGGED, 4: TAGGED, 5: { 1: "number" } };
const BLOCK: Layout = { 1: { 1: "bytes" }, 2: GROUP, 17: "number", 18: "number", 19: "number", 20: "number" };

export const isSound = (block: Uint8Array): boolean => fits(new Pbf(block), block.length, BLOCK);

function fits(pbf: Pbf, end: number, layout: Layout): boolean {
  let [nodes, tags]: [number, number[]] = [0, []];
  while (pbf.pos < end) {
    const key = pbf.readVarint();
    const [field, hasLength] = [key >> 3, (key & 7) === LENGTH_FIRST];
    const kind = layout[field];
    if (kind && hasLength === (kind === "number")) return false;
    if (!hasLength) {
      pbf.skip(key);
      continue;
    }
    const stop = pbf.readVarint() + pbf.pos;
    if (stop > end || (typeof kind === "object" && !fits(pbf, stop, kind))) return false;
    if (layout === DENSE && field === DENSE_IDS) for (; pbf.pos < stop; nodes++) pbf.readVarint();
    if (layout === DENSE && field === DENSE_TAGS) while (pbf.pos < stop) tags.push(pbf.readVarint(true));
    // A list's last number must end inside it.
    if (typeof kind !== "object" && layout !== BLOCK[1] && pbf.pos < stop && (pbf.buf[stop - 1] ?? 0) > 127)
      return false;
    if (pbf.pos > stop) return false;
    pbf.pos = stop;
  }
  // Each node's pairs of key and value end with a zero.
  for (let at = 0; at < tags.length; at += tags[at] === 0 ? 1 : 2) if (tags[at] === 0) nodes--;
  return pbf.pos === end && (tags.length === 0 || nodes <= 0);
}
