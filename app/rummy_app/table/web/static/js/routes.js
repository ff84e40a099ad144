/** The one way to the server's HTTP routes. */

const UNREACHABLE = "the table cannot be reached: check your connection, and that it is still open";

/**
 * A refusal is thrown as an error with the server's reason. One that may pass by itself, such as a
 * lost network, is marked as `passing`.
 */
export async function call(route, options) {
  const response = await fetch(`api/${route}`, options).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (answer && response.ok) return answer;
  const status = response?.status;
  const passing = !answer?.reason || status >= 500;
  throw Object.assign(new Error(answer?.reason ?? UNREACHABLE), { passing, status });
}
