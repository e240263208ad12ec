/** What differs between servers that speak Chat Completions. */
export type Preset = {
  baseUrl?: string;
  /** Where the key is read from. A preset that has one refuses to start without a key. */
  keyVariable?: string;
  /** The model that `auto` takes when this vendor's key is set. */
  defaultId?: string;
  outputCapField?: "max_completion_tokens";
  /** False for a server that refuses `stream_options`, and reports usage anyway. */
  asksForUsage?: false;
};

/** `auto` goes through these in order. */
export const presets: Record<string, Preset> = {
  "openai-compatible": {},
  openai: {
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    defaultId: "gpt-5.4-mini",
    outputCapField: "max_completion_tokens",
  },
  anthropic: {
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    defaultId: "claude-haiku-4-5",
  },
  google: {
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    keyVariable: "GEMINI_API_KEY",
    defaultId: "gemini-flash-latest",
  },
  deepseek: { baseUrl: "https://api.deepseek.com", keyVariable: "DEEPSEEK_API_KEY", defaultId: "deepseek-flash" },
  mistral: {
    baseUrl: "https://api.mistral.ai/v1",
    keyVariable: "MISTRAL_API_KEY",
    defaultId: "mistral-small-latest",
    asksForUsage: false,
  },
  groq: { baseUrl: "https://api.groq.com/openai/v1", keyVariable: "GROQ_API_KEY", defaultId: "openai/gpt-oss-20b" },
  openrouter: {
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariable: "OPENROUTER_API_KEY",
    defaultId: "openrouter/auto",
  },
  ollama: { baseUrl: "http://localhost:11434/v1" },
  vllm: { baseUrl: "http://localhost:8000/v1" },
};
