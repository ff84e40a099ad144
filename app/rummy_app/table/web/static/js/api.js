/** The server's HTTP routes. A refusal is thrown as an error with the server's reason. */

async function call(route, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error("the table cannot be reached: is rummy play still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.reason);
  return answer;
}

/** All that can be chosen at this server. */
export const menu = await call("menu");

export const openRoom = (setup) => call("open", setup);
export const joinRoom = (code, name) => call("join", { code, name });
export const rulesNamed = (name) => menu.rules.find((rules) => rules.name === name);
