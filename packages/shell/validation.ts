// Checks on the shape of stored data. Each names the place of the first fault.

export class SnapshotError extends Error {
  constructor(problem: string, options?: ErrorOptions) {
    super(`cannot restore the snapshot: ${problem}`, options);
  }
}

export type Check = (value: unknown, where: string) => unknown;

function expecting(what: string, test: (value: unknown) => boolean): Check {
  return (value, where) => {
    if (!test(value)) throw new SnapshotError(`${where} is not ${what}`);
  };
}

export const text: Check = expecting("text", (value) => typeof value === "string");
export const flag: Check = expecting("true or false", (value) => typeof value === "boolean");

export function matching(pattern: RegExp, what: string): Check {
  return expecting(what, (value) => typeof value === "string" && pattern.test(value));
}

export function integer(min: number, max: number): Check {
  return expecting(
    "a whole number in range",
    (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
  );
}

export function oneOf(words: readonly string[]): Check {
  return expecting(words.join(" or "), (value) => words.includes(value as string));
}

export function optional(check: Check): Check {
  return (value, where) => value === undefined || value === null || check(value, where);
}

export function arrayOf(check: Check, length?: number): Check {
  const isList = expecting(
    length ? `a list of ${length}` : "a list",
    (value) => Array.isArray(value) && value.length === (length ?? value.length),
  );
  return (value, where) => {
    isList(value, where);
    for (const [index, item] of (value as unknown[]).entries()) check(item, `${where}[${index}]`);
  };
}

export function pair(first: Check, second: Check): Check {
  return arrayOf((value, where) => (where.endsWith("[0]") ? first : second)(value, where), 2);
}

export function fields(checks: Readonly<Record<string, Check>>): Check {
  const isObject = expecting("an object", (value) => typeof value === "object" && value !== null);
  return (value, where) => {
    isObject(value, where);
    for (const name in checks) checks[name]((value as Record<string, unknown>)[name], `${where}.${name}`);
  };
}
