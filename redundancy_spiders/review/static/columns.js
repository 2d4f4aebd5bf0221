// A column's header: renaming in place, moving, and the menu with its type.
import { $, fill, make, showNear } from "./dom.js";
import { step, store } from "./store.js";

let dragged = null;

export function header(column, at) {
  const { name, type, is_list, is_group, is_doubtful, hue } = column;
  const kind = is_group ? "group" : is_list ? `${type} list` : type;
  const cell = make(
    "th",
    { scope: "col", "data-column": at, tabindex: -1, draggable: "true", style: { "--hue": hue } },
    make("span", { class: "name clipped", title: name, onclick: () => rename(cell, name) }, name),
    make("small", { class: is_doubtful && "doubtful" }, is_doubtful ? "doubtful" : kind),
    make("button", { class: "plain", tabindex: -1, "aria-label": `Menu of ${name}`, onclick: () => openMenu(cell, at) }, "▾"),
  );
  cell.ondragstart = () => (dragged = at);
  cell.ondragend = () => (dragged = null);
  cell.ondragleave = () => cell.classList.remove("drop-before", "drop-after");
  cell.ondragover = (event) => {
    if (dragged === null || dragged === at) return;
    event.preventDefault();
    cell.classList.add(dragged < at ? "drop-after" : "drop-before");
  };
  cell.ondrop = () => move(dragged, at);
  return cell;
}

/** Tells whether the key meant something. */
export function onHeaderKey({ key, shiftKey, target }, at) {
  const { name } = store.table.columns[at];
  if (key === "F2") rename(target, name);
  else if (key === "Enter" || key === " ") openMenu(target, at);
  else if (key === "Delete" || key === "Backspace") step({ step: "drop", column: name });
  else if (shiftKey && key === "ArrowLeft") move(at, at - 1);
  else if (shiftKey && key === "ArrowRight") move(at, at + 1);
  else return false;
  return true;
}

function move(from, to) {
  const { columns } = store.table;
  if (!columns[to]) return;
  const before = columns[to > from ? to + 1 : to]?.name ?? null;
  step({ step: "move", column: columns[from].name, before });
}

function rename(cell, name) {
  const label = cell.querySelector(".name");
  const input = make("input", { value: name, "aria-label": `New name of ${name}`, spellcheck: "false" });
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") input.value = name;
    if (key === "Escape" || (key === "Enter" && !isComposing)) cell.focus();
  };
  input.onblur = () => {
    input.onblur = null;
    cell.draggable = true;
    label.hidden = false;
    input.hidden = true;
    setTimeout(() => input.remove());
    if (input.value.trim() && input.value !== name) step({ step: "rename", column: name, name: input.value });
  };
  cell.draggable = false; // Or the mouse could not select in the name.
  label.hidden = true;
  label.after(input);
  input.select();
  input.focus();
}

function openMenu(cell, at) {
  const { columns, types } = store.table;
  const { name, type, is_list, is_group } = columns[at];
  const menu = $("column-menu");
  const closing = (action) => () => {
    menu.hidePopover();
    cell.focus();
    action();
  };
  const item = (label, keys, action, disabled = false) =>
    make("button", { class: "plain", disabled, onclick: closing(action) }, label, make("kbd", { "aria-hidden": "true" }, keys));
  const retype = closing(() => step({ step: "retype", column: name, type: kind.value + (several.checked ? ":list" : "") }));
  const kind = make("select", { onchange: retype }, types.map((each) => make("option", { selected: each === type }, each)));
  const several = make("input", { type: "checkbox", checked: is_list, onchange: retype });
  fill(
    menu,
    item("Rename", "F2", () => rename(cell, name)),
    !is_group && [make("label", {}, "Type", kind), make("label", {}, "Several values", several)],
    item("Move left", "Shift ←", () => move(at, at - 1), at === 0),
    item("Move right", "Shift →", () => move(at, at + 1), at === columns.length - 1),
    item("Drop", "Delete", () => step({ step: "drop", column: name })),
  );
  cell.focus();
  showNear(menu, cell.getBoundingClientRect());
  menu.firstChild.focus();
}
