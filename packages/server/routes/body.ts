import type { Context } from "hono";
import { messageOf, Refusal } from "../errors.js";
import { readSessionId } from "../sessions.js";

interface Kinds {
  string: string;
  number: number;
  boolean: boolean;
}

type Fields<Shape extends Record<string, keyof Kinds>> = { [Name in keyof Shape]?: Kinds[Shape[Name]] };

/** Reads a JSON object whatever the Content-Type says, since `curl -d` calls it a form. Every field is optional. */
export async function readBody<Shape extends Record<string, keyof Kinds>>(
  c: Context,
  shape: Shape,
): Promise<Fields<Shape>> {
  const body = await c.req.json().catch((error) => {
    throw new Refusal(400, `the body is not JSON: ${messageOf(error)}`);
  });
  if (typeof body !== "object" || body === null || Array.isArray(body))
    throw new Refusal(400, "the body is not a JSON object");
  for (const name in body) {
    // One that is ignored could be a safeguard that the client relies on.
    if (!Object.hasOwn(shape, name))
      throw new Refusal(400, `unknown field "${name}"; the known ones are ${Object.keys(shape).join(", ")}`);
    body[name] ??= undefined;
    if (body[name] !== undefined && typeof body[name] !== shape[name])
      throw new Refusal(400, `the field "${name}" must be a ${shape[name]}`);
  }
  return body;
}

export function sessionOf(c: Context): string | undefined {
  const text = c.req.header("x-session-id");
  return text ? readSessionId(text) : undefined;
}
