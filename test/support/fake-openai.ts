import { loopback } from "./loopback.ts";

export const delta = (fields, finish_reason = null) => ({ choices: [{ index: 0, delta: fields, finish_reason }] });

/** A streamed reply. An event that is text is sent as it is. */
export function stream(...events) {
  const body = events.map((event) => (typeof event === "string" ? event : `data: ${JSON.stringify(event)}\n\n`));
  return new Response(`${body.join("")}data: [DONE]\n\n`, { headers: { "content-type": "text/event-stream" } });
}

export const saying = (content) =>
  stream(delta({ content }), delta({}, "stop"), { choices: [], usage: { prompt_tokens: 2_000, completion_tokens: 9 } });

/** A Chat Completions server that gives the replies in order, and then the last again. Each is text or a handler. */
export const fakeOpenAi = (...replies) => fakeServer([{ id: "fake" }], ...replies);

/** The same, with the entries of its `/models`. Its `requests` leave out those for the list. */
export async function fakeServer(models, ...replies) {
  const bodies = [];
  const server = await loopback((request, response) => {
    if (request.method === "GET") {
      server.requests.splice(server.requests.indexOf(request), 1);
      return { object: "list", data: models };
    }
    const reply = replies[Math.min(bodies.length, replies.length - 1)];
    bodies.push(JSON.parse(request.body));
    return typeof reply === "string" ? saying(reply) : reply(bodies.at(-1), response);
  });
  return { ...server, bodies, env: { OPENAI_BASE_URL: `${server.url}/v1` } };
}
