packages:
  - packages/*
  - apps/*
  - tooling/*

# The root manifest is the installable package and so has no dev dependencies.
# They live in tooling/dev and are hoisted for every package to use.
publicHoistPattern:
  - "@biomejs/biome"
  - "@modelcontextprotocol/client"
  - "@types/*"
  - axe-core
  - dependency-cruiser
  - esbuild
  - fast-check
  - node-llama-cpp
  - onnxruntime-web
  - playwright-core
  - redis
  - rollup-plugin-license
  - tsdown
  - typescript
  - typescript-native
  - vitest
  - yaml

# The engine's CUDA builds weigh several hundred megabytes. Its Metal, Vulkan and CPU builds stay.
ignoredOptionalDependencies:
  - "@node-llama-cpp/linux-x64-cuda"
  - "@node-llama-cpp/linux-x64-cuda-ext"
  - "@node-llama-cpp/win-x64-cuda"
  - "@node-llama-cpp/win-x64-cuda-ext"

ignoredBuiltDependencies:
  - node-llama-cpp

# Left alone, this optional peer resolves to version 7, which is then hoisted as `typescript` in place of version 6.
overrides:
  node-llama-cpp>typescript: "-"
