export { type Bounded, type Settled, withDeadline } from "./deadline.ts";
