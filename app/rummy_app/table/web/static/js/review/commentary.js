/** What happened at the position on show, and what the coach makes of it. */

import { html } from "../dom.js";
import { gradeBadge, reasonWords } from "../verdicts.js";
import { deed, instruction, typeset, wayOut } from "../words.js";

export function commentary(walk) {
  const { position, verdict } = walk;
  const when = html("small", {}, walk.when(position));
  const heading = html("p.heading", {}, verdict && gradeBadge(verdict), when);
  if (!position.event) return [heading, html("p.played", {}, ending(walk))];
  const { event, top } = position;
  const name = html(`strong.seat-${event.seat}`, {}, walk.playerIn(event.seat));
  const better = verdict?.cost > 0 && ["Better: ", betterMove(verdict, top), "."];
  return [
    heading,
    html("p.played", {}, name, " ", deed(event), ". ", better && html("span.better", {}, better)),
    verdict && html("p.reason", {}, reasonWords(verdict.reason)),
  ];
}

/** A knock discards too, so what is better about a plain discard needs saying. */
function betterMove({ best, move }, top) {
  const waits = best.startsWith("discard") && /^(knock|gin)/.test(move);
  return [instruction(best, top), waits && " without knocking"];
}

function ending(walk) {
  const { players, position, rules } = walk;
  const { ending, holdings } = position;
  if (!ending) return "The game stops here, unfinished.";
  const { went_out: out, knock, multiplier, note, scorer, sum, winner } = ending;
  return [
    note ?? `${walk.playerIn(out)} ${wayOut(knock, multiplier)}.`,
    holdings?.map((holding, seat) => laidOff(players[seat], holding?.layoffs)),
    sum && ` ${players[scorer].name} scored: ${typeset(sum)}.`,
    winner !== null && rules.target_score > 0 && ` ${players[winner].name} wins the match.`,
  ];
}

function laidOff({ name }, cards) {
  return cards?.length > 0 && [` ${name} `, deed({ move: "layoff", cards }), "."];
}
