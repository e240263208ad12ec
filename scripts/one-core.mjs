// Loaded first, this makes the process count one core, so that a local model takes one thread.
// llama.cpp's threads wait for each other by spinning, which wastes most of their time while other tests are running.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";

os.availableParallelism = () => 1;
syncBuiltinESMExports();
