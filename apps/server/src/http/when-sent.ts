/**
 * Calls `onSent` once the response no longer needs what it was made from: at once, or for a stream of events when that
 * has ended, failed or been left. Send the response that this returns.
 */
export function whenSent(response: Response, onSent: () => void): Response {
  if (!response.body || response.bodyUsed || !response.headers.get("content-type")?.startsWith("text/event-stream")) {
    onSent();
    return response;
  }
  const reader = response.body.getReader();
  reader.closed.then(onSent, onSent);
  const relayed = new ReadableStream<Uint8Array>(
    {
      start: (controller) => void reader.closed.catch((error) => controller.error(error)),
      async pull(controller) {
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
  return new Response(relayed, response);
}
