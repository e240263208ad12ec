import { parseJson } from "@agent/contracts";
import { record } from "../loose-json.ts";
import { wellFormedJson } from "../wire/request-body.ts";
import { classifyFailure, type Origin } from "./classify-failure.ts";
import { type Endpoint, post } from "./post.ts";

/** Posts `body`, or makes a GET request if there is none, and gives the JSON object in the answer. A failure is thrown. */
export async function exchangeJson(
  endpoint: Endpoint,
  body: object | undefined,
  origin: Origin,
  signal: AbortSignal,
): Promise<Record<string, unknown>> {
  let text = "";
  const failure = await post(endpoint, body && wellFormedJson(body), signal, (piece) => {
    text += piece;
    return false;
  });
  const answer = record(parseJson(text));
  if (failure || answer.error) throw classifyFailure(failure ?? { status: 200, headers: {}, body: text }, origin);
  return answer;
}
