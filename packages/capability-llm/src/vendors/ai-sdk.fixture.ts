import { createAnthropic } from "@ai-sdk/anthropic";

/** A model of the AI SDK that speaks to this fake of Anthropic. */
export const aiSdkModelOf = (fake) => createAnthropic({ baseURL: fake.baseUrl, apiKey: "test-key" })(fake.model.id);
