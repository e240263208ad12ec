// Steps for a fake vendor that send one of its replies after changing it.
import { chat } from "./fakes/chat.fixture.ts";
import { framed } from "./fakes/server.fixture.ts";
import { fakes } from "./vendors.fixture.ts";

export const look = {
  text: "Looking at it now, one moment please.",
  calls: [{ name: "look", input: { city: "Oslo" } }],
};

/** A step that sends the vendor's events for `reply` as `change` leaves them. */
export const edited = (name, reply, change) => (response, request) => {
  const [provider] = name.split("/");
  const { events, whole } = (fakes[provider] ?? chat).answer(reply, request, { provider, salt: "" });
  change(events, response, whole);
};

export const reworded = (name, reply, from, to) =>
  edited(name, reply, (events, response) => response.end(framed(events).replaceAll(from, to)));

/** A step that ends `reply` as the vendor does at the output limit, streamed or not. */
export const cutOff = (name, reply) => (response, request) => {
  const isStreamed = request.body.stream || /stream/.test(request.url);
  const send = (events, _, whole) =>
    response.end(
      (isStreamed ? framed(events) : JSON.stringify(whole))
        .replace(/(?<="finish_reason":")\w+/g, "length")
        .replace(/(?<="stop_reason":")\w+/g, "max_tokens")
        .replace(/(?<="finishReason":")\w+/g, "MAX_TOKENS")
        .replace(/(?<="status":")completed/g, "incomplete"),
    );
  edited(name, reply, send)(response, request);
};

/** The events before the mark of a finished reply. */
export const unfinished = (events) =>
  events.slice(
    0,
    events.findIndex((event) => /finish_?reason":"|message_delta|response.completed/i.test(JSON.stringify(event))),
  );
