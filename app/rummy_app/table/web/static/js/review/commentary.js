/** What happened at the position on show, and what the coach makes of it. */

import { html } from "../dom.js";
import { gradeBadge, reasonWords } from "../verdicts.js";
import { deed, instruction, sentence, wayOut } from "../words.js";

export function commentary(walk) {
  const { players, position, verdict } = walk;
  const when = html("small", {}, walk.when(position));
  const heading = html("p.heading", {}, verdict && gradeBadge(verdict), when);
  if (!position.event) return [heading, html("p.played", {}, ending(walk))];
  const { event, top } = position;
  const name = html(`strong.seat-${event.seat}`, {}, players[event.seat].name);
  const better = verdict?.cost > 0 && ["Better: ", instruction(verdict.best, top), "."];
  return [
    heading,
    html("p.played", {}, name, " ", deed(event), ". ", better && html("span.better", {}, better)),
    verdict && html("p.reason", {}, reasonWords(verdict.reason)),
  ];
}

function ending({ players, position: { ending }, rules }) {
  if (!ending) return "The record ends here.";
  const { went_out: out, knock, multiplier, note, sum, winner } = ending;
  const points = sum ? ` ${sentence(sum)}` : "";
  const round = note ?? `${players[out].name} ${wayOut(knock, multiplier)}.${points}`;
  const wonMatch = winner !== null && rules.target_score > 0;
  return wonMatch ? `${round} ${players[winner].name} wins the match.` : round;
}
