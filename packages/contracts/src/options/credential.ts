import * as z from "zod";
import type { CredentialRef } from "../credentials.ts";
import { identifier } from "./fields.ts";

export const credentialRef: z.ZodType<CredentialRef> = z.strictObject({
  credential: identifier,
  prefix: z
    .string()
    .regex(/^[ -~]*$/, "this must be one line of ASCII text.")
    .optional(),
});
