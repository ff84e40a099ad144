/** Checking what a caller gives. */

const MAX_SEED = 2n ** 63n - 1n;
const LONGEST_QUOTE = 60;

export class RummyError extends Error {
  name = "RummyError";
}

/** A value as an error quotes it. */
export function quoted(value) {
  if (Array.isArray(value)) return "a list";
  if (value !== null && typeof value === "object") return "an object";
  const text = typeof value === "string" ? JSON.stringify(value) : String(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

export function wholeNumber(name, value, low, high) {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  throw new RummyError(
    `${name} must be a whole number from ${low} to ${high}, not ${quoted(value)}`,
  );
}

export function oneOf(name, value, choices) {
  const spelt = typeof value === "string" ? value.trim().toLowerCase() : value;
  const found = choices.find((choice) => choice.toLowerCase() === spelt);
  if (found !== undefined) return found;
  throw new RummyError(`unknown ${name} ${quoted(value)}: choose from ${choices.join(", ")}`);
}

export function list(name, value, most) {
  if (!Array.isArray(value)) throw new RummyError(`${name} must be a list, not ${quoted(value)}`);
  if (value.length > most)
    throw new RummyError(`${name} has ${value.length} items: ${most} at most`);
  return Array.from(value); // which fills any holes
}

/** An object with no key but these, so that a misspelt one is not ignored. */
export function withKeys(name, value, keys) {
  if (value === null || typeof value !== "object" || Array.isArray(value))
    throw new RummyError(`${name} must be an object, not ${quoted(value)}`);
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown === undefined) return value;
  throw new RummyError(`unknown key ${quoted(unknown)} in ${name}: choose from ${keys.join(", ")}`);
}

/** The seed as a BigInt, or a fresh one that a Number can hold. */
export function seedOf(seed) {
  if (seed === undefined || seed === null)
    return crypto.getRandomValues(new BigUint64Array(1))[0] >> 11n;
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  if (isWhole && seed >= 0 && seed <= MAX_SEED) return BigInt(seed);
  throw new RummyError(
    `seed must be a whole number from 0 to 2^63 - 1, as a BigInt past 2^53, not ${quoted(seed)}`,
  );
}
