import { type Json, parseJson, type User } from "@agent/contracts";
import type { Settings } from "./draft.ts";

export type RunFields = { data?: Json; user?: User; scope?: string };

/** The fields that these settings add to the request that starts a run, or what is wrong with them. */
export function runFields(settings: Settings): { fields: RunFields; problem?: undefined } | { problem: string } {
  const [id, scope] = [settings.userId.trim(), settings.scope.trim()];
  const roles = settings.roles.split(",").flatMap((role) => role.trim() || []);
  const [data, attributes] = [parseJson(settings.data), parseJson(settings.attributes)];
  if (data === undefined && settings.data.trim()) return { problem: notJson("The data is") };
  if (attributes === undefined && settings.attributes.trim()) return { problem: notJson("The user's attributes are") };
  if (!id && (roles.length > 0 || attributes !== undefined))
    return { problem: "Roles and attributes belong to a user. Give the user's id, or leave them empty." };
  const user = id ? { id, roles: roles.length > 0 ? roles : undefined, attributes } : undefined;
  return { fields: { data, user, scope: scope || undefined } };
}

function notJson(subject: string): string {
  return `${subject} not valid JSON. Check the quotes, commas and braces.`;
}
