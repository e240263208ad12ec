// Each measure says which contenders it `takes`, holds its own targets, and resolves to its report.
import * as concurrent from "./measures/concurrent.mjs";
import * as cut from "./measures/cut.mjs";
import * as delta from "./measures/delta.mjs";
import * as fsync from "./measures/fsync.mjs";
import * as growth from "./measures/growth.mjs";
import * as kill from "./measures/kill.mjs";
import * as long from "./measures/long.mjs";
import * as paused from "./measures/paused.mjs";
import * as start from "./measures/start.mjs";
import * as step from "./measures/step.mjs";

export const measures = { step, long, growth, delta, concurrent, start, paused, fsync, kill, cut };
