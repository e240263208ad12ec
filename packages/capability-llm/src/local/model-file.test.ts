import { mkdir, readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fakeHub, rest } from "./hub/fake-hub.fixture.ts";
import { type FindOptions, findModelFile } from "./model-file.ts";
import { defaultRepos, modelSource } from "./model-source.ts";
import { temporaryFolder, tinyRepo } from "./tiny-model.fixture.ts";

const weights = Buffer.from(`GGUF${Array.from({ length: 1250 }, (_, at) => 1000 + at).join("")}`);
const oneRepo = { "acme/chat": { "chat-Q8_0.gguf": weights } };
const [first = "", second = "", third = "", last = ""] = defaultRepos.map(({ repo }) => repo);

async function setUp(repos: Parameters<typeof fakeHub>[0] = oneRepo) {
  const hub = await fakeHub(repos);
  const cache = await temporaryFolder();
  const env: FindOptions["env"] = { HF_ENDPOINT: `${hub.url}/`, BELAY_CACHE_DIR: cache };
  const printed: string[] = [];
  const output = { write: (text: string) => printed.push(text) };
  const find = (id = "acme/chat", options: Partial<FindOptions> = {}) =>
    findModelFile(modelSource(id), { env, output, signal: new AbortController().signal, ...options });
  const stored = (repo = "acme/chat") => readdir(join(cache, repo)).catch(() => []);
  return { hub, cache, env, printed, find, stored };
}

function unavailable(message: RegExp): object {
  return { code: "model_unavailable", class: "fatal", message: expect.stringMatching(message) };
}

describe("a repository", () => {
  it("is announced with its size, downloaded once, and then used without the network", async () => {
    const { hub, printed, find } = await setUp();
    const file = await find();
    expect(await readFile(file.path)).toEqual(weights);
    expect(printed).toEqual([expect.stringContaining("acme/chat (6 kB)"), "  100% of 6 kB\n"]);
    hub.requests.length = 0;
    expect(await find()).toEqual(file);
    expect(hub.requests).toEqual([]);
    expect(printed.at(-1)).toBe("Using the local model acme/chat, from the cache.\n");
  });

  it("gives the quantisation asked for, or lists those it has", async () => {
    const names = ["c-BF16.gguf", "c-F16.gguf", "c-Q4_K_M.gguf", "mmproj-Q4_K_M.gguf", "c-Q2_K-00001-of-00002.gguf"];
    const { find } = await setUp({ "acme/chat": Object.fromEntries(names.map((name) => [name, weights])) });
    expect((await find()).path).toMatch(/c-Q4_K_M.gguf$/);
    expect((await find("acme/chat:f16")).path).toMatch(/c-F16.gguf$/);
    await expect(find("acme/chat:Q2_K")).rejects.toMatchObject(unavailable(/has: c-BF16.gguf, c-F16.gguf, c-Q4_K_M/));
  });

  it("can be downloaded twice at once", async () => {
    const { find, stored } = await setUp();
    const [file] = await Promise.all([find(), find()]);
    expect(await readFile(file.path)).toEqual(weights);
    expect(await stored()).toEqual(["chat-Q8_0.gguf"]);
  });

  it("is refused before its weights are fetched when it cannot be converted", async () => {
    const { hub, find, stored } = await setUp({ "acme/chat": tinyRepo({ config: { model_type: "gpt2" } }) });
    await expect(find()).rejects.toMatchObject(unavailable(/architecture is "gpt2"/));
    expect(hub.requests.map(({ url }) => url).join()).not.toContain("safetensors");
    expect(await stored()).toEqual([]);
  });

  it("cannot place a file outside its own folder", async () => {
    const { find } = await setUp({ "acme/chat": { "../escape.gguf": weights } });
    await expect(find()).rejects.toMatchObject(unavailable(/has neither/));
  });
});

describe("the default", () => {
  it("falls to a smaller model when refused, says so, and keeps only the converted file", async () => {
    const { hub, printed, find, stored } = await setUp({
      [first]: 403,
      [second]: 401,
      [third]: 404,
      [last]: tinyRepo(),
    });
    expect((await find("default")).name).toBe(last);
    expect(printed[0]).toBe(`The model hub refused ${first} (403); trying ${second}.\n`);
    expect(printed.at(-1)).toContain(`${last} is too small to be trusted`);
    expect(await stored(last)).toEqual([expect.stringMatching(/-F16\.gguf$/)]);
    hub.requests.length = 0;
    expect((await find("default")).name).toBe(last);
    expect(hub.requests).toEqual([]);
    expect(printed.slice(-2).join("")).toMatch(/fallback.*too small to be trusted/s);
  });

  it("does not warn of a fallback that can be trusted with writes", async () => {
    const { printed, find } = await setUp({ [first]: 403, [second]: oneRepo["acme/chat"] });
    expect((await find("default")).name).toBe(second);
    expect(printed.join("")).not.toContain("too small");
  });

  it("does not settle for a smaller model because the hub is down for a moment", async () => {
    const { find } = await setUp({ [first]: 503, [last]: tinyRepo() });
    await expect(find("default")).rejects.toMatchObject(unavailable(/answered 503/));
  });

  it("says how to name a model when all are refused", async () => {
    const { find } = await setUp({});
    await expect(find("default")).rejects.toMatchObject(unavailable(/refused every default.*\(404\).*--model/));
  });
});

describe("a download", () => {
  const onlyUnfinished = [expect.stringMatching(/\.download$/)];

  it.each([
    ["short", weights.subarray(0, 100), /gave 100 bytes instead of 5004/],
    ["altered", Buffer.alloc(weights.length), /checksum/],
  ])("that is %s is never kept", async (_, bytes, message) => {
    const { hub, find, stored } = await setUp();
    hub.send = (response) => response.end(bytes);
    await expect(find()).rejects.toMatchObject(unavailable(message));
    expect(await stored()).toEqual([]);
  });

  it("fails when the connection drops or goes silent", async () => {
    const { hub, find, stored } = await setUp();
    hub.send = (response) => response.write("GGUF", () => response.destroy());
    await expect(find()).rejects.toMatchObject(unavailable(/Cannot reach/));
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    hub.send = (response) => response.write("GGUF", () => vi.advanceTimersByTime(200));
    await expect(find("acme/chat", { idleTimeoutMs: 200 })).rejects.toMatchObject(unavailable(/silent for 0.2 s/));
    expect(await stored()).toEqual(onlyUnfinished);
  });

  it("stops on abort and leaves no model", async () => {
    const { hub, find, stored } = await setUp();
    const stop = new AbortController();
    hub.send = (response) => response.write("GGUF", () => stop.abort(new Error("enough")));
    await expect(find("acme/chat", { signal: stop.signal })).rejects.toThrow("enough");
    expect(await stored()).toEqual(onlyUnfinished);
  });

  it("goes on by itself each time that the connection drops", async () => {
    const { hub, find, stored } = await setUp();
    hub.send = (response, bytes) =>
      response.write(rest(response, bytes).subarray(0, 2000), () => response.socket.end());
    expect(await readFile((await find()).path)).toEqual(weights);
    expect(hub.requests.map(({ headers }) => headers.range)).toEqual([
      undefined,
      undefined,
      "bytes=2000-",
      "bytes=4000-",
    ]);
    expect(await stored()).toEqual(["chat-Q8_0.gguf"]);
  });

  /** Leaves the first 3,000 bytes of each large file on disk. */
  async function brokenOff(repos: Parameters<typeof fakeHub>[0] = oneRepo) {
    const made = await setUp(repos);
    const { send } = made.hub;
    made.hub.send = (response, bytes, path) => {
      if (path.endsWith(".json")) response.end(bytes);
      else if (response.req.headers.range) response.writeHead(503).end();
      else response.write(bytes.subarray(0, 3000), () => response.socket.end());
    };
    await expect(made.find()).rejects.toMatchObject(unavailable(/answered 503/));
    made.hub.send = send;
    return made;
  }

  it.each([
    ["a GGUF file", oneRepo],
    ["weights to convert", { "acme/chat": tinyRepo() }],
  ])("of %s that broke off goes on in a later process", async (_, repos) => {
    const { hub, printed, find, stored } = await brokenOff(repos);
    await find();
    expect(hub.requests.at(-1)?.headers.range).toBe("bytes=3000-");
    expect(printed).toContain("Going on from the 3 kB of an earlier download.\n");
    expect(await stored()).toEqual([expect.stringMatching(/\.gguf$/)]);
  });

  it("is whole although the server sends everything again", async () => {
    const { hub, find } = await brokenOff();
    hub.send = (response, bytes) => response.end(bytes);
    expect(await readFile((await find()).path)).toEqual(weights);
  });

  it("is not joined to the start of another version", async () => {
    const files = { "chat-Q8_0.gguf": weights };
    const { find } = await brokenOff({ "acme/chat": files });
    files["chat-Q8_0.gguf"] = Buffer.from(weights).reverse();
    expect(await readFile((await find()).path)).toEqual(files["chat-Q8_0.gguf"]);
  });

  it("starts afresh once its kept part has turned out to be damaged", async () => {
    const { cache, find, stored } = await brokenOff();
    await writeFile(join(cache, "acme/chat", ...(await stored())), Buffer.alloc(3000));
    await expect(find()).rejects.toMatchObject(unavailable(/checksum/));
    expect(await readFile((await find()).path)).toEqual(weights);
  });

  it("clears what a killed process left long ago, but not a download in progress", async () => {
    const { cache, find, stored } = await setUp();
    await mkdir(join(cache, "acme/chat"), { recursive: true });
    for (const name of ["old", "live"]) await writeFile(join(cache, `acme/chat/${name}.gguf.1.partial`), "GGUF");
    await utimes(join(cache, "acme/chat/old.gguf.1.partial"), 0, 0);
    await find();
    expect(await stored()).toEqual(["chat-Q8_0.gguf", "live.gguf.1.partial"]);
  });

  it("sends HF_TOKEN to the hub, but not on to where it redirects", async () => {
    const { hub, env, find } = await setUp();
    const storage = await fakeHub(oneRepo);
    hub.send = (response, _, path) => response.writeHead(302, { location: storage.url + path }).end();
    env.HF_TOKEN = "made-up-token";
    await find();
    expect(hub.requests.at(-1)?.headers.authorization).toBe("Bearer made-up-token");
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it("does not quote a malformed HF_TOKEN", async () => {
    const { env, find } = await setUp();
    env.HF_TOKEN = "made-up\ntoken";
    await expect(find()).rejects.toMatchObject(unavailable(/^HF_TOKEN(?!.*made-up)/s));
  });
});
