/** The table just before a move. The move played and the better one are marked on it. */

import { cardBack, cardRow, fullCard } from "../cards/art.js";
import { fill, html } from "../dom.js";
import { fitCards } from "../table/fitting.js";
import { grouped, meldMarks } from "../table/order.js";
import { plate } from "../table/plate.js";
import { counted } from "../words.js";

const SWIPE_PX = 40;

export class Board {
  element = html("section.board", { "aria-label": "The table" });
  #melds = html("div.melds", { role: "group", "aria-label": "Melds" });
  #walk;
  #handsShown = false;

  constructor(walk) {
    this.#walk = walk;
    walk.follow(() => this.#draw());
    new ResizeObserver(() => fitCards(this.#melds)).observe(this.#melds);
    onSwipe(this.element, (direction) => walk.step(direction));
  }

  /** Returns whether they are now shown. */
  toggleHands() {
    this.#handsShown = !this.#handsShown;
    this.#draw();
    return this.#handsShown;
  }

  #draw() {
    const { players, position, rules, seat } = this.#walk;
    const others = players.slice(1).map((_, step) => (seat + 1 + step) % players.length);
    const holding = position.holdings?.[seat];
    const hand = grouped({ hand: position.hands[seat], rules }, holding);
    const slots = hand.map((card, place) => {
      const marks = { ...this.#marks(card), ...meldMarks(hand, place, holding) };
      return html("span.slot", marks, fullCard(card));
    });
    const count = holding && html("p.count", {}, "Deadwood ", html("b", {}, holding.deadwood));
    const rivals = others.map((other) => this.#rival(other));
    fill(
      this.element,
      html("div.rivals", { "data-shown": this.#handsShown }, rivals),
      html("div.piles", {}, this.#piles()),
      fill(this.#melds, position.melds.length ? position.melds.map(cardRow) : count),
      html("div.own", {}, this.#plate(seat), html("div.cards", {}, slots)),
    );
    this.element.className = `board ${this.#walk.verdict?.grade ?? ""}`;
    fitCards(this.#melds);
  }

  #plate(seat) {
    const { players, position } = this.#walk;
    return html("span.plate", {}, plate({ seat, ...players[seat], score: position.scores[seat] }));
  }

  #rival(seat) {
    const { position, rules } = this.#walk;
    const [hand, size] = [position.hands[seat], position.hand_sizes[seat]];
    const cards =
      this.#handsShown && hand
        ? cardRow(grouped({ hand, rules }, position.holdings?.[seat]))
        : html("span.held", { title: counted(size, "card") }, cardBack(), html("b", {}, size));
    const moving = position.event?.seat === seat;
    return html("div.rival", { "data-moving": moving }, this.#plate(seat), cards);
  }

  #piles() {
    const { top, stock_size: stock, pile_size: pile } = this.#walk.position;
    const stack = (place, card, caption) =>
      html(
        "div.pile",
        {},
        html("span.stack", this.#marks(place), card),
        html("p.caption", {}, caption),
      );
    return [
      stack("draw stock", stock > 0 && cardBack(), `Stock ${stock}`),
      stack("draw discard", top && fullCard(top), `Pile ${pile}`),
    ];
  }

  /** For a card, or for the pile that a draw comes from. */
  #marks(thing) {
    const { position, verdict } = this.#walk;
    const uses = (move) => move === thing || move?.split(" ").includes(thing) === true;
    return {
      "data-played": uses(position.event?.move),
      "data-better": verdict?.cost > 0 && uses(verdict.best),
    };
  }
}

/** A swipe to the left turns the page forward. */
function onSwipe(element, turn) {
  let start = null;
  element.addEventListener("pointerdown", ({ x }) => (start = x));
  element.addEventListener("pointerup", ({ x }) => {
    if (start !== null && Math.abs(x - start) > SWIPE_PX) turn(Math.sign(start - x));
    start = null;
  });
}
