import polyline from "@mapbox/polyline";
import { metresBetween } from "../../../src/runtime/values/place.ts";
import { loopback } from "../../support/loopback.ts";

export const GOOGLE_KEY = "routes-key-0123456789";

/** Both fakes travel in a straight line at ten metres a second, so every figure tells which two points it is for. */
export function secondsBetween(from, to) {
  return Math.round(metresBetween(from, to) / 10);
}

const encode = (points, precision) =>
  polyline.encode(
    points.map(({ lat, lng }) => [lat, lng]),
    precision,
  );
const refuse = (body) => Response.json(body, { status: 400 });

/** `gap` gives a point's metres from the road, and `isIsland` says that nothing leads to it. */
export function fakeOsrm({ gap = () => 3, isIsland = () => false } = {}) {
  return loopback(({ url }) => {
    const [, action, , , path] = url.pathname.split("/");
    const points = path
      .split(";")
      .map((pair) => pair.split(",").map(Number))
      .map(([lng, lat]) => ({ lat, lng }));
    const snapped = (some) => some.map((point) => ({ location: [point.lng, point.lat], distance: gap(point) }));
    if (action === "route") {
      if (points.some(isIsland)) return refuse({ code: "NoRoute" });
      const geometry = encode(points, url.searchParams.get("geometries") === "polyline6" ? 6 : 5);
      const route = { distance: metresBetween(...points), duration: secondsBetween(...points), geometry };
      return { code: "Ok", routes: [route], waypoints: snapped(points) };
    }
    if (points.length > 100) return refuse({ code: "TooBig" });
    const [from, to] = ["sources", "destinations"].map((side) =>
      url.searchParams
        .get(side)
        .split(";")
        .map((at) => points[at]),
    );
    const table = (measure) => from.map((a) => to.map((b) => (isIsland(a) || isIsland(b) ? null : measure(a, b))));
    return {
      code: "Ok",
      durations: table(secondsBetween),
      distances: table(metresBetween),
      sources: snapped(from),
      destinations: snapped(to),
    };
  });
}

const pointOf = ({ location: { latLng } }) => ({ lat: latLng.latitude, lng: latLng.longitude });
const invalid = (message) => refuse({ error: { code: 400, message, status: "INVALID_ARGUMENT" } });
const inJapan = ({ lng }) => lng > 122 && lng < 146;
const withoutZeros = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== 0));

function googleTravel(from, to) {
  return withoutZeros({
    distanceMeters: Math.round(metresBetween(from, to)),
    duration: `${secondsBetween(from, to)}s`,
  });
}

function googleRoute({ origin, destination, intermediates = [], travelMode, routingPreference }) {
  if (intermediates.length > (travelMode === "TRANSIT" ? 0 : 25)) return invalid("Too many intermediates.");
  if (routingPreference && travelMode !== "DRIVE") return invalid("A routing preference needs DRIVE.");
  const points = [origin, ...intermediates, destination].map(pointOf);
  if (travelMode === "TRANSIT" && points.some(inJapan)) return {};
  const legs = points
    .slice(1)
    .map((to, at) => ({ ...googleTravel(points[at], to), polyline: { encodedPolyline: encode([points[at], to], 5) } }));
  return { routes: [{ legs }] };
}

function googleMatrix({ origins, destinations, travelMode }, failsAt) {
  if (origins.length * destinations.length > (travelMode === "TRANSIT" ? 100 : 625))
    return invalid("Too many elements.");
  const elements = origins.flatMap((origin, originIndex) =>
    destinations.map((destination, destinationIndex) => {
      const [from, to] = [origin, destination].map(({ waypoint }) => pointOf(waypoint));
      const cell = { ...withoutZeros({ originIndex, destinationIndex }), status: {} };
      if (failsAt(to)) return { ...cell, status: { code: 13 } };
      if (travelMode === "TRANSIT" && inJapan(from)) return { ...cell, condition: "ROUTE_NOT_FOUND" };
      return { ...cell, condition: "ROUTE_EXISTS", ...googleTravel(from, to) };
    }),
  );
  return elements.reverse();
}

/** Like Google's, it has no transit in Japan, leaves out zeros, and gives a matrix out of order. */
export function fakeGoogleRoutes({ failsAt = () => false } = {}) {
  return loopback(({ url, headers, body }) => {
    if (headers["x-goog-api-key"] !== GOOGLE_KEY) {
      const message = `The key ${headers["x-goog-api-key"]} is not allowed.`;
      return Response.json({ error: { code: 403, message, status: "PERMISSION_DENIED" } }, { status: 403 });
    }
    if (!headers["x-goog-fieldmask"]) return invalid("A field mask is required.");
    if (url.pathname === "/directions/v2:computeRoutes") return googleRoute(JSON.parse(body));
    if (url.pathname === "/distanceMatrix/v2:computeRouteMatrix") return googleMatrix(JSON.parse(body), failsAt);
    return new Response("", { status: 404 });
  });
}

/** Points 0.01° apart, northwards. */
export function pointsFrom({ lat, lng }, count) {
  return Array.from({ length: count }, (_, index) => ({
    name: `P${index}`,
    lat: Number((lat + index / 100).toFixed(6)),
    lng,
  }));
}
