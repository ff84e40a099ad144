/** The package under test, which `rummy export` wrote. The Python tests run these scripts. */

import { readFileSync } from "node:fs";

export const rummy = await import(process.env.RUMMY_PACKAGE);

/** Answer each item of the JSON list on standard input. */
export function answerEach(answer) {
  console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(answer)));
}

export const base64 = ({ buffer }) => Buffer.from(buffer).toString("base64");

/** What a call returns, or else the message of the package's own error. */
export function orRefusal(call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof rummy.RummyError) return error.message;
    throw error;
  }
}
