// The doubtful columns, one at a time and beside their rivals, and doubts about the whole table.
import { $, fill, make } from "./dom.js";
import { offerButton } from "./offers.js";
import { on, step, store } from "./store.js";

const dismissed = new Set();
let current = 0;

on("table", draw);

function draw() {
  const { doubts, notes } = store.table;
  const hadFocus = $("doubts").contains(document.activeElement);
  current = doubts.length && current % doubts.length;
  fill($("doubts"), doubts.length && question(doubts[current], doubts.length), notes.filter((each) => !dismissed.has(each)).map(note));
  if (hadFocus) ($("doubts").querySelector(".offer") ?? $("doubts").querySelector("button"))?.focus();
}

function question({ column, offers }, count) {
  const skip = () => {
    current += 1;
    draw();
  };
  const choice = (offer, at) =>
    offerButton(offer, at ? "Use these" : "Keep these", () => step({ step: "take", offer: offer.offer, column }));
  return [
    make(
      "div",
      { class: "question" },
      make("p", {}, "Are these the right values of ", make("b", {}, column), "?", count > 1 && ` (${current + 1} of ${count})`),
      make("button", { onclick: () => step({ step: "drop", column }) }, "Drop the column"),
      count > 1 && make("button", { onclick: skip }, "Next"),
    ),
    make("div", { class: "rivals" }, offers.map(choice)),
  ];
}

function note(text) {
  const dismiss = () => {
    dismissed.add(text);
    draw();
  };
  const button = make("button", { class: "plain", "aria-label": "Dismiss", onclick: dismiss }, "✕");
  return make("div", { class: "question" }, make("p", {}, text), button);
}
