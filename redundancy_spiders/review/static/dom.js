// Making elements. A string is always a text here, and never markup.

export const $ = (id) => document.getElementById(id);

/** `options` holds attributes, `onclick` and the like, and a `style` as an object. */
export function make(tag, options = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(options)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replaces an element's content. What is false or missing is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** Opens a popover under a rectangle or, for want of room, over it or beside it. */
export function showNear(popover, { left, top, bottom }) {
  popover.togglePopover(true);
  const { width, height } = popover.getBoundingClientRect();
  const within = (wanted, most) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
  const fitsBelow = bottom + height + 14 < innerHeight;
  const fitsAbove = top > height + 14;
  popover.style.left = within(fitsBelow || fitsAbove ? left : left + 90, innerWidth - width);
  popover.style.top = within(fitsAbove && !fitsBelow ? top - height - 6 : bottom + 6, innerHeight - height);
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
