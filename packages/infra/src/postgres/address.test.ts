import { expect, it } from "vitest";
import { withoutPassword } from "./address.ts";

it.each([
  ["postgres://me:s3cret@host:5432/shop", "postgres://me@host:5432/shop"],
  ["postgres://me:s3@cret@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3cret@/shop?host=/run", "postgres://me@/shop?host=/run"],
  ["postgres://host/shop?password=s3cret&user=me", "postgres://host/shop?user=me"],
  ["postgres://host:5432?user=me@corp", "postgres://host:5432?user=me@corp"],
  ["postgres://me:s3cret@host?application_name=a@b", "postgres://me@host?application_name=a@b"],
  ["postgres://host:5432?user=me&password=s3@cret", "postgres://host:5432?user=me&"],
  ["postgres://me:s3?cret@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3?cr=et@host/shop", "postgres://me@host/shop"],
  ["postgres://me:s3/cret@host/shop", "postgres://me@host/shop"],
  ["sqlite:a:b@c.db", "sqlite:a:b@c.db"],
])("shows %s as %s", (address, shown) => {
  expect(withoutPassword(address)).toBe(shown);
});
