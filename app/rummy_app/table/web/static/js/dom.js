/** Building elements. Strings become text nodes, so nothing that a person types is ever markup. */

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "button.primary". An attribute named `onx` is a listener. */
export function html(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.classList.add(...classes);
  return fill(setAttributes(element, attributes), ...children);
}

export function svg(tag, attributes, ...children) {
  return fill(setAttributes(document.createElementNS(SVG, tag), attributes), ...children);
}

export function icon(name) {
  return svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `#icon-${name}` }));
}

export function button(label, onclick, style = "plain") {
  return html(`button.${style}`, { type: "button", onclick }, label);
}

export function iconButton(name, label, onclick) {
  return html("button.round", { "aria-label": label, title: label, onclick }, icon(name));
}

/** Replace the children, skipping any that are false or missing. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") || typeof value !== "boolean")
      element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  return element;
}

const sources = new WeakMap();

/** Fill an element with `build(data)`, unless it shows that data already. */
export function redraw(element, data, build) {
  const source = JSON.stringify(data);
  if (sources.get(element) === source) return;
  sources.set(element, source);
  fill(element, build(data));
}

/** Give `parent` a child for each item. An unchanged item keeps its element, and so its focus. */
export function redrawList(parent, items, build) {
  const spare = new Map([...parent.children].map((child) => [sources.get(child), child]));
  const children = items.map((item) => {
    const source = JSON.stringify(item);
    const child = spare.get(source) ?? build(item);
    sources.set(child, source);
    return child;
  });
  return arrange(parent, children);
}

/**
 * As `fill` with elements, but a child that already looks like its replacement stays. So does one
 * that is given again, which its owner keeps up to date.
 */
export function refill(parent, ...content) {
  const spare = [...parent.children];
  const children = content
    .flat(Infinity)
    .filter(Boolean)
    .map((fresh) => {
      if (fresh.parentNode === parent) return fresh;
      // A control is compared by what it shows now, since the player may have set it.
      const source = fresh.outerHTML.replace(/ (checked|selected)=""/g, "");
      const isSame = (old) => sources.get(old) === source && settings(old) === settings(fresh);
      const place = spare.findIndex(isSame);
      const child = place < 0 ? fresh : spare.splice(place, 1)[0];
      sources.set(child, source);
      return child;
    });
  arrange(parent, children);
}

function settings(part) {
  const controls = [...part.querySelectorAll("input, select")];
  return JSON.stringify(controls.map(({ checked, value }) => [checked, value]));
}

function arrange(parent, children) {
  const focused = document.activeElement;
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child)
      parent.insertBefore(child, parent.children[place] ?? null);
  });
  if (focused !== document.activeElement && parent.contains(focused)) focused.focus();
  return children;
}

/** If `work` replaces the focused control of `area`, focus its namesake, or else `fallback`. */
export function keepingFocus(area, work, fallback) {
  const nameOf = (control) =>
    control.getAttribute("aria-label") ?? (control.labels?.[0] ?? control).textContent;
  const focused = area.contains(document.activeElement) && document.activeElement;
  const name = focused && nameOf(focused);
  work();
  if (!focused || focused.isConnected) return;
  const namesake = [...area.querySelectorAll(focused.tagName)].find((c) => nameOf(c) === name);
  (namesake ?? fallback)?.focus({ preventScroll: true });
}

/** Show one of the page's two screens, or with null neither. */
export function showScreen(id) {
  for (const screen of document.querySelectorAll("main")) screen.hidden = screen.id !== id;
  return byId(id);
}
