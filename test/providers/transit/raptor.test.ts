import fc from "fast-check";
import { expect, it } from "vitest";
import { networksOf } from "../../../src/providers/transit/network.ts";
import { boardedAt, hopsTo, leftAt, raptor } from "../../../src/providers/transit/raptor.ts";

const STOPS = 6;
const RIDES = 4;
const ORIGIN = Date.parse("2026-04-01T00:00Z") / 1000;
const stop = fc.nat(STOPS - 1);
const mostly = fc.nat(5).map(Boolean);

/** Its trips dwell, overtake each other and may call at a stop twice. */
const pattern = fc
  .array(fc.record({ stop, boards: mostly, alights: mostly }), { minLength: 2, maxLength: 5 })
  .chain((calls) => {
    const gaps = fc.array(fc.nat(9), { minLength: calls.length * 2, maxLength: calls.length * 2 });
    return fc.array(fc.tuple(fc.nat(120), gaps), { minLength: 1, maxLength: 5 }).map((trips) => ({
      calls,
      timings: trips.map(([, gaps]) => gaps.map((_, index) => gaps.slice(0, index).reduce((sum, gap) => sum + gap, 0))),
      trips: trips.map(([start], timing) => [start, timing, 0]),
    }));
  });
const changeTimes = fc.array(fc.option(fc.nat(8), { freq: 2 }), { minLength: STOPS ** 2, maxLength: STOPS ** 2 });

/** The earliest arrival at `to` with at most 1, 2, … rides, by trying every pair of calls of every trip. */
function bruteForce(patterns, changes, from, to, time) {
  let ready = Array.from({ length: STOPS }, (_, stop) => (stop === from ? time : Infinity));
  const arrivals = new Array(STOPS).fill(Infinity);
  return Array.from({ length: RIDES }, () => {
    for (const { calls, trips, timings } of patterns)
      for (const [start, timing] of trips)
        for (const [i, on] of calls.entries())
          for (const [j, off] of calls.entries())
            if (i < j && on.boards && off.alights && ready[on.stop] <= start + timings[timing][i * 2 + 1])
              arrivals[off.stop] = Math.min(arrivals[off.stop], start + timings[timing][j * 2]);
    ready = ready.map((known, stop) =>
      Math.min(known, ...arrivals.map((at, left) => at + (changes[left * STOPS + stop] ?? Infinity))),
    );
    return arrivals[to];
  });
}

it("agrees with brute force in both directions, for each number of rides", () => {
  let withChanges = 0;
  const agrees = (patterns, times, from, to, early, late) => {
    const calendars = [{ feed: 0, exceptions: { "2026-04-01": true } }];
    const timetable = { patterns, calendars, feeds: [{ timezone: "UTC" }], stops: new Array(STOPS) };
    const { forward, backward } = networksOf(timetable, [{ date: "2026-04-01" }]);
    const changes = (here, isBackward) =>
      Array.from({ length: STOPS }, (_, stop) => ({
        stop,
        seconds: times[isBackward ? stop * STOPS + here : here * STOPS + stop] ?? Infinity,
      }));
    const search = (network, source, target, time) => {
      const [sources, targets] = [source, target].map((stop) => [{ stop, seconds: 0 }]);
      const { best } = raptor({ network, changes, sources, targets, time: ORIGIN + time, maxRides: RIDES });
      return best.map((label) => hopsTo(label, network.isBackward));
    };
    const [leaving, arriving] = [search(forward, from, to, early), search(backward, to, from, late)];
    const latest = Array.from({ length: late + 1 }, (_, time) => bruteForce(patterns, times, from, to, time));
    for (const [round, arrival] of bruteForce(patterns, times, from, to, early).entries()) {
      const within = (journeys) => journeys.findLast((hops) => hops.length <= round + 1);
      expect((within(leaving)?.at(-1).arrive ?? Infinity) - ORIGIN).toBe(arrival);
      expect((within(arriving)?.[0].depart ?? ORIGIN - 1) - ORIGIN).toBe(
        latest.findLastIndex((each) => each[round] <= late),
      );
    }
    for (const hops of [...leaving, ...arriving]) {
      expect([boardedAt(hops[0]), leftAt(hops.at(-1))]).toEqual([from, to]);
      for (const [index, hop] of hops.slice(1).entries())
        expect(hop.depart - hops[index].arrive).toBeGreaterThanOrEqual(
          times[leftAt(hops[index]) * STOPS + boardedAt(hop)] ?? Infinity,
        );
      if (hops.length > 1) withChanges++;
    }
  };
  const patterns = fc.array(pattern, { minLength: 3, maxLength: 6 });
  fc.assert(fc.property(patterns, changeTimes, stop, stop, fc.nat(40), fc.integer({ min: 60, max: 150 }), agrees), {
    seed: 1,
    numRuns: 200,
  });
  expect(withChanges).toBeGreaterThan(50);
});
