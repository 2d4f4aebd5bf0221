// The start page: a box for an address, and the scrapers that are saved.
import { $, fill, make } from "./dom.js";

export function showHome(saved, error) {
  document.title = "redundancy-spiders";
  $("home").hidden = false;
  $("home-error").hidden = !error;
  $("home-error").textContent = error?.message ?? "";
  $("saved-section").hidden = !saved.length;
  fill($("saved"), saved.map(entry));
  $("address").focus();
}

function entry({ path, site, location, columns, changed }) {
  const when = new Date(1000 * changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return make(
    "li",
    {},
    make(
      "a",
      { href: `#${new URLSearchParams({ wrapper: path })}`, title: path },
      make("b", { class: "clipped" }, site),
      make("time", { class: "quiet" }, when),
      make("span", { class: "quiet clipped" }, location),
      make("span", { class: "clipped" }, columns.join(" · ")),
    ),
  );
}
