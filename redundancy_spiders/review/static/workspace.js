// What surrounds the panes: the title, undo and redo, the divider, and the columns left out.
import "./crawl.js";
import { $, counted, fill, make } from "./dom.js";
import "./doubts.js";
import { hideError } from "./messages.js";
import "./page.js";
import "./picker.js";
import { catchUp, on, setCorrecting, step, store } from "./store.js";
import "./table.js";

on("table", (table) => {
  document.title = `${table.site} · redundancy-spiders`;
  $("site").textContent = table.site;
  $("saved-to").textContent = `✓ Saved in ${table.path}`;
  $("undo").disabled = !table.can_undo;
  $("redo").disabled = !table.can_redo;
  const total = table.stated_total ? ` · the site states ${table.stated_total.toLocaleString("en")}` : "";
  $("size").textContent = `${counted(table.columns.length, "column")} · ${counted(table.rows.length, "sampled row")}${total}`;
  const hadFocus = $("left-out").contains(document.activeElement);
  const label = table.left_out.length && make("span", { class: "quiet" }, "Left out");
  fill($("left-out"), label, table.left_out.map(leftOut));
  if (hadFocus) $("left-out").querySelector("button")?.focus();
});

function leftOut({ name, values }) {
  return make(
    "button",
    { class: "clipped", title: values.join("\n"), onclick: () => step({ step: "add", column: name }) },
    make("b", {}, `+ ${name} `),
    make("span", { class: "quiet" }, values[0]),
  );
}

$("undo").onclick = () => step({ step: "undo" });
$("redo").onclick = () => step({ step: "redo" });

function onKey(event) {
  if (!store.table || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") {
    setCorrecting(null);
    hideError();
  }
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("input") || !["y", "z"].includes(key)) return;
  event.preventDefault();
  $(key === "y" || event.shiftKey ? "redo" : "undo").click();
}
addEventListener("keydown", onKey);
on("frame-key", onKey);

addEventListener("focus", catchUp);
setInterval(catchUp, 2000);

const divider = $("divider");
function split(percent) {
  divider.ariaValueNow = Math.round(Math.max(20, Math.min(80, percent)));
  $("panes").style.setProperty("--split", `${divider.ariaValueNow}%`);
}
divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
divider.onpointermove = (event) => {
  if (divider.hasPointerCapture(event.pointerId)) split((100 * event.clientX) / innerWidth);
};
divider.onkeydown = ({ key }) => split(Number(divider.ariaValueNow) + ({ ArrowLeft: -4, ArrowRight: 4 }[key] ?? 0));
split(46);
