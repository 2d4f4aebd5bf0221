// A column that could be taken, shown by its values. A click takes it.
import { make } from "./dom.js";

export function offerButton({ values, filled, tried, type, is_list }, label, onclick, disabled = false) {
  const facts = `${is_list ? `${type} list` : type} · in ${filled} of ${tried}`;
  return make(
    "button",
    { class: "offer", onclick, disabled },
    make("header", {}, make("b", {}, label), make("span", { class: "quiet clipped" }, facts)),
    values.map((value) => make("span", { class: !value && "quiet", title: value }, value || "empty")),
  );
}
