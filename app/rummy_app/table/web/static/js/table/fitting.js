/** Making room for many melds. */

const SMALLEST_CARD_PX = 18;

/** Shrink the cards from the style sheet's size until every meld is inside the area. */
export function fitCards(area) {
  area.style.removeProperty("--card");
  let width = area.querySelector(".card")?.offsetWidth;
  while (width > SMALLEST_CARD_PX && overflows(area)) {
    width = Math.floor(width * 0.94);
    area.style.setProperty("--card", `${width}px`);
  }
}

function overflows(area) {
  const bounds = area.getBoundingClientRect();
  return [...area.children].some((element) => {
    const box = element.getBoundingClientRect();
    return box.bottom > bounds.bottom || box.right > bounds.right;
  });
}
