import { act, createElement } from "react";
import { createRoot } from "react-dom/client";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createClient, watchSuggestions } from "../../src/client/index.ts";
import { useSuggestions } from "../../src/client/react.ts";
import { createApp } from "../../src/server/index.ts";
import { testEngine } from "../support/engine.ts";

const north = (metres) => ({ lat: 35 + metres / 111_195, lng: 135.77 });
const saying = (name, answer) => ({ name, result: { status: "ok", answer } });
let geolocation;

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"] });
  geolocation = { watchPosition: vi.fn(() => 7), clearWatch: vi.fn() };
  vi.stubGlobal("navigator", { geolocation });
});
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

async function moveTo(metres, accuracy = 10) {
  geolocation.watchPosition.mock.lastCall[0]({ coords: { latitude: north(metres).lat, longitude: 135.77, accuracy } });
  await vi.advanceTimersByTimeAsync(6_000);
}

test("the watcher passes over a rough fix, shows a thing once, and lets go of the position", async () => {
  const suggest = vi.fn(async () => ({ state: "s", suggestions: [saying("A", "Hi")] }));
  const onSuggestion = vi.fn();
  const watch = watchSuggestions({ suggest }, { onSuggestion });
  await moveTo(0);
  await moveTo(300, 500);
  await moveTo(100);
  watch.stop();
  await vi.advanceTimersByTimeAsync(120_000);
  expect(suggest.mock.calls.map(([{ location, state }]) => [location, state])).toEqual([
    [north(0), undefined],
    [north(100), "s"],
  ]);
  expect(onSuggestion).toHaveBeenCalledOnce();
  expect(geolocation.clearWatch).toHaveBeenCalledWith(7);
});

test("against a server, a place is told of once as the user walks past, even if the server forgets its secret", async () => {
  async function server() {
    const engine = await testEngine({
      places: [
        {
          header: ["name", "lat", "lng"],
          rows: [
            ["Gate", 35, 135.77],
            ["Pond", north(900).lat, 135.77],
          ],
        },
      ],
    });
    const program = "A=NEARBY(among=PLACES, near=GPS, radius_m=300, max=1)";
    await engine.programs.save("HERE", { program, triggers: [{ movedM: 100 }] });
    return createApp(engine);
  }
  let app = await server();
  const client = createClient({ url: "", fetch: async (url, init) => app.request(url, init) });
  const suggest = vi.spyOn(client, "suggest");
  const [told, errors] = [[], []];
  const watch = watchSuggestions(client, {
    onSuggestion: ({ result }) => told.push(result.answer),
    onError: (error) => errors.push(error.status),
  });
  for (const metres of [0, 150, 200, 250, 850]) {
    if (metres === 200) app = await server();
    await moveTo(metres);
    await Promise.allSettled(suggest.mock.results.map(({ value }) => value));
  }
  watch.stop();
  expect(suggest).toHaveBeenCalledTimes(5);
  expect(told).toEqual([expect.stringContaining("Gate"), expect.stringContaining("Pond")]);
  expect(errors).toEqual([400]);
});

/** Renders the hook with a new client each time, as a caller may. It draws nothing, so React needs almost no document. */
async function renderHook(suggest, options) {
  vi.stubGlobal("window", { HTMLIFrameElement: class {} }).stubGlobal("IS_REACT_ACT_ENVIRONMENT", true);
  const root = createRoot({ nodeType: 1, tagName: "DIV", ownerDocument: null, addEventListener() {} });
  const hook = {
    render: () => act(async () => root.render(createElement(Tips))),
    unmount: () => act(async () => root.unmount()),
  };
  function Tips() {
    hook.feed = useSuggestions({ suggest }, { ...options });
    return null;
  }
  await hook.render();
  return hook;
}

test("the hook reads no position until it is started, keeps a card for each program, and stops when unmounted", async () => {
  const replies = [[saying("A", "one"), saying("B", "two")], [saying("A", "three")]];
  const suggest = vi.fn(async () => ({ state: "s", suggestions: replies.shift() ?? [] }));
  const hook = await renderHook(suggest);
  const cards = () => hook.feed.suggestions.map(({ result }) => result.answer);
  await vi.advanceTimersByTimeAsync(120_000);
  expect([geolocation.watchPosition.mock.calls, suggest.mock.calls]).toEqual([[], []]);
  await act(async () => hook.feed.start());
  await act(() => moveTo(0));
  await act(() => moveTo(100));
  expect(cards()).toEqual(["three", "two"]);
  await act(async () => hook.feed.dismiss(hook.feed.suggestions[0]));
  expect(cards()).toEqual(["two"]);
  await hook.unmount();
  expect([geolocation.watchPosition.mock.calls.length, geolocation.clearWatch.mock.calls]).toEqual([1, [[7]]]);
});

test("the hook says that permission was denied, and can be started again", async () => {
  const hook = await renderHook(vi.fn());
  await act(async () => hook.feed.start());
  await act(async () => geolocation.watchPosition.mock.lastCall[1]({ code: 1 }));
  expect(hook.feed.state).toBe("denied");
  await act(async () => hook.feed.start());
  expect([hook.feed.state, geolocation.watchPosition.mock.calls.length]).toEqual(["on", 2]);
  await hook.unmount();
});

test("a device that gives no position is reported once, however often the hook renders", async () => {
  vi.stubGlobal("navigator", {});
  const onError = vi.fn();
  const hook = await renderHook(vi.fn(), { onError });
  await act(async () => hook.feed.start());
  await hook.render();
  expect(onError).toHaveBeenCalledOnce();
  await hook.unmount();
});
