/** Prints what the page says of each choice of rules, or why it refuses it. */

import { json } from "node:stream/consumers";

const { TableRules } = await import(`${process.argv[2]}/wording.js`);

function describe(choice) {
  try {
    const rules = new TableRules(choice);
    return { name: rules.name, ...rules.inWords() };
  } catch (error) {
    return { refused: error.message };
  }
}

console.log(JSON.stringify((await json(process.stdin)).map(describe)));
