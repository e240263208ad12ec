import type { Json } from "./json.ts";

/** Who a run is for, as your server knows them. Unlike a run's `data`, it never comes from that person's own request. */
export type User = {
  /** Names the user within a scope. */
  id: string;
  /** Such as `"staff"`. Permission rules can ask for one. */
  roles?: string[];
  /** Other facts that your server vouches for, such as a customer's plan. */
  attributes?: Json;
};
