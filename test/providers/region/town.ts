import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { osmPbf } from "../../support/osm-pbf.ts";
import { feed, zipOf } from "../transit/feeds.ts";

/** `x` east and `y` north of the town's corner, in thousandths of a degree. */
export const at = (x, y) => ({ lat: 35 + y / 1000, lng: 135 + x / 1000 });
export const text = (x, y) => Object.values(at(x, y)).join();

/**
 * Harbour Road runs 5.6 km north, between the bus stops A and B. Mill Street crosses it at y = 2, and the sea lies
 * east of x = 6. The museum is a ring around a yard. A tunnel from far up Harbour Road ends under the Blue Cup.
 */
export function town() {
  const nodes = new Map();
  const node = ([x, y], tags) => {
    const key = `${x},${y}`;
    // Real ids no longer fit in 32 bits.
    if (!nodes.has(key))
      nodes.set(key, { type: "node", id: 2 ** 33 + nodes.size, lat: at(x, y).lat, lon: at(x, y).lng, tags });
    return nodes.get(key).id;
  };
  const square = (x, y, side) => [
    [x, y],
    [x + side, y],
    [x + side, y + side],
    [x, y + side],
    [x, y],
  ];
  const house = (number) => ({ "addr:street": "Mill Street", "addr:housenumber": number });
  node([2, 2.2], { amenity: "cafe", name: "Blue Cup", opening_hours: "Mo-Fr 08:00-17:00", ...house("12") });
  node([4, 2.2], { amenity: "cafe", name: "Night Owl", opening_hours: "20:00-24:00" });
  node([5, 2.2], house("30 B"));
  node([1, 2.2], { amenity: "bench" });
  node([0.2, 30], {
    "addr:quarter": "港町",
    "addr:neighbourhood": "2丁目",
    "addr:block_number": "24",
    "addr:housenumber": "1",
  });
  const ways = [
    [Array.from({ length: 26 }, (_, step) => [0, 2 * step]), { highway: "secondary", name: "Harbour Road" }],
    [
      [
        [0, 2],
        [3, 2],
        [5.5, 2],
      ],
      { highway: "residential", name: "Mill Street" },
    ],
    [
      [
        [0, 50],
        [5, 50],
        [10, 50],
      ],
      { highway: "service" },
    ],
    [
      [
        [6, 20],
        [6, 60],
      ],
      { natural: "coastline" },
    ],
    [
      [
        [6, -10],
        [6, 20],
      ],
      { natural: "coastline" },
    ],
    [square(0.2, 49, 0.9)],
    [square(0.4, 49.2, 0.5)],
    [
      [
        [0, 20],
        [2.05, 20],
        [2.05, 2.1],
      ],
      { highway: "service", tunnel: "yes" },
    ],
    [
      [
        [5, 50],
        [0, 46],
      ],
      { highway: "steps" },
    ],
  ].map(([line, tags], index) => ({ type: "way", id: index + 1, refs: line.map((point) => node(point)), tags }));
  const members = [
    { type: "way", ref: 6, role: "outer" },
    { type: "way", ref: 7, role: "inner" },
  ];
  const tags = { type: "multipolygon", building: "yes", tourism: "museum", name: "Tide Museum" };
  return [...nodes.values(), ...ways, { type: "relation", id: 1, tags, members }];
}

/** A new folder with the town's extract and its bus feed. */
export function townFiles() {
  const folder = mkdtempSync(join(tmpdir(), "stepline-town-"));
  const [osm, zip] = [join(folder, "town.osm.pbf"), join(folder, "bus.zip")];
  writeFileSync(osm, osmPbf(town()));
  writeFileSync(zip, zipOf(feed(["7 A@10:10:00 B@10:20:00"])));
  return { folder, osm, gtfs: [zip], region: join(folder, "region") };
}
