// The table of the sample's rows. Only the rows in view are in the document.
import { header, onHeaderKey } from "./columns.js";
import { $, fill, make } from "./dom.js";
import { correct, emit, on, openOwnPage, setCorrecting, store } from "./store.js";

const ROW_HEIGHT = 30;
const SPARE_ROWS = 10;
const HEADER = -1;
const NUMERIC = ["number", "money", "year", "duration", "length", "mass"];

const grid = $("grid");
const scroller = $("scroller");
const [columnGroup, head, body] = ["colgroup", "thead", "tbody"].map((tag) => grid.appendChild(make(tag)));
let cursor = { row: HEADER, column: 0 };
let drawn = "";
let before = null;

on("table", (table) => {
  const { columns, rows } = table;
  const hadFocus = grid.contains(document.activeElement);
  const isSame = before?.sample === table.sample;
  const added = isSame && columns.length > before.columns.length;
  const id = before?.columns[cursor.column]?.id;
  const follows = added ? (each) => !before.columns.some((old) => old.name === each.name) : (each) => each.id === id;
  const column = columns.findIndex(follows);
  cursor = isSame ? within(cursor.row, column < 0 ? cursor.column : column) : { row: HEADER, column: 0 };
  before = table;

  const widths = [44, ...columns.map(widthOf)];
  grid.style.width = `${widths.reduce((a, b) => a + b)}px`;
  grid.ariaRowCount = rows.length + 1;
  fill(columnGroup, widths.map((width) => make("col", { style: { width: `${width}px` } })));
  const corner = make("th", { class: "row-number", "aria-label": "Row" });
  fill(head, make("tr", { "data-row": HEADER }, corner, columns.map(header)));
  if (!isSame) scroller.scrollTo(0, 0);
  drawn = "";
  drawRows();
  if (added) cellAt(HEADER, cursor.column).scrollIntoView({ block: "nearest", inline: "nearest" });
  showCursor(hadFocus);
});

function widthOf({ name, type }, at) {
  const lengths = store.table.rows.slice(0, 50).map((row) => row.cells[at].length).sort((a, b) => a - b);
  const usual = Math.min(lengths[Math.floor(0.9 * lengths.length)] ?? 0, type === "url" ? 16 : 30);
  return Math.round(Math.max(96, 8.4 * Math.min(name.length, 28) + 44, Math.min(8.2 * usual, 6.4 * usual + 24) + 24));
}

function drawRows() {
  if (!store.table) return;
  const { rows, columns } = store.table;
  const top = Math.floor(scroller.scrollTop / ROW_HEIGHT / SPARE_ROWS) * SPARE_ROWS;
  const last = Math.min(rows.length, top + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
  const first = Math.max(0, Math.min(top, last) - SPARE_ROWS);
  if (drawn === `${first} ${last}`) return;
  drawn = `${first} ${last}`;
  const hadFocus = body.contains(document.activeElement);
  const gap = (count) =>
    count && make("tr", { "aria-hidden": "true", style: { height: `${count * ROW_HEIGHT}px` } }, make("td", { colspan: columns.length + 1 }));
  fill(body, gap(first), rows.slice(first, last).map((row, at) => line(row, first + at)), gap(rows.length - last));
  showCursor(hadFocus);
}

function line({ cells }, row) {
  const cell = ({ type, hue }, at) =>
    make("td", { "data-column": at, tabindex: -1, dir: "auto", class: NUMERIC.includes(type) && "numeric", style: { "--hue": hue } }, cells[at]);
  const number = make("th", { class: "row-number", scope: "row" }, String(row + 1));
  return make("tr", { "data-row": row, "aria-rowindex": row + 2 }, number, store.table.columns.map(cell));
}

const cellAt = (row, column) => grid.querySelector(`[data-row="${row}"] [data-column="${column}"]`);

function placeOf(target) {
  const cell = target.closest("[data-column]");
  return cell && { row: Number(cell.parentElement.dataset.row), column: Number(cell.dataset.column) };
}

function within(row, column) {
  const { rows, columns } = store.table;
  return {
    row: Math.max(HEADER, Math.min(row, rows.length - 1)),
    column: Math.max(0, Math.min(column, columns.length - 1)),
  };
}

/** One cell takes part in the order of the Tab key. Its header stands in while it is out of view. */
function showCursor(takesFocus) {
  for (const cell of grid.querySelectorAll('[tabindex="0"]')) Object.assign(cell, { tabIndex: -1, ariaSelected: null });
  const cell = cellAt(cursor.row, cursor.column) ?? cellAt(HEADER, cursor.column);
  Object.assign(cell, { tabIndex: 0, ariaSelected: "true" });
  if (takesFocus) cell.focus({ preventScroll: true });

  const row = store.table.rows[cursor.row];
  const { name } = store.table.columns[cursor.column];
  const hint = make("span", { class: "quiet" }, "Click a name to rename its column, or drag it to move it.");
  fill($("cell-value"), row ? [make("b", {}, name), row.cells[cursor.column]] : hint);
  $("cell-value").title = row?.cells[cursor.column] ?? "";
  $("correct-cell").hidden = !correctable();
  $("empty-cell").hidden = !correctable() || !row.cells[cursor.column];
  $("own-page").hidden = !row?.link;
}

function reveal(row, column) {
  const top = row * ROW_HEIGHT;
  const height = scroller.clientHeight - head.offsetHeight - ROW_HEIGHT;
  if (row !== HEADER) scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top - height));
  drawRows();
  cellAt(row, column)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function select(place) {
  cursor = place;
  reveal(place.row, place.column);
  showCursor(true);
  if (place.row !== HEADER) emit("cell-chosen", place);
}

/** The cursor's cell as the server knows it, if it can be corrected. */
function correctable() {
  const row = store.table.rows[cursor.row];
  const { name, is_group, is_followed } = store.table.columns[cursor.column];
  const page = is_followed ? row?.own_page : row?.page;
  return page == null || is_group ? null : { page, position: is_followed ? 0 : row.position, column: name };
}

$("correct-cell").onclick = () => setCorrecting(correctable());
$("empty-cell").onclick = () => correct(correctable(), "");
$("own-page").onclick = () => openOwnPage(store.table.rows[cursor.row]);

grid.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-column]")) return;
  const place = placeOf(event.target);
  const screen = Math.floor(scroller.clientHeight / ROW_HEIGHT) - 2;
  const far = event.ctrlKey || event.metaKey ? Infinity : 0;
  const move = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
    PageUp: [-screen, 0], PageDown: [screen, 0], Home: [-far, -Infinity], End: [far, Infinity],
  }[event.key];
  const button = { Enter: $("correct-cell"), Delete: $("empty-cell"), Backspace: $("empty-cell") }[event.key];
  if (place.row === HEADER && onHeaderKey(event, place.column)) event.preventDefault();
  else if (move && !event.altKey) {
    event.preventDefault();
    select(within(place.row + move[0], place.column + move[1]));
  } else if (button && !button.hidden) button.click();
});
grid.addEventListener("focusin", ({ target }) => {
  if (target.tabIndex === 0 && target.matches("[data-column]")) return;
  cursor = placeOf(target) ?? cursor;
  showCursor(false);
});
body.addEventListener("click", ({ target }) => placeOf(target) && select(placeOf(target)));
body.addEventListener("dblclick", () => $("correct-cell").click());
body.addEventListener("mouseover", ({ target }) => {
  light(placeOf(target));
  emit("cell-pointed", placeOf(target));
});
body.addEventListener("mouseleave", () => {
  light(null);
  emit("cell-pointed", null);
});
scroller.addEventListener("scroll", drawRows);
new ResizeObserver(drawRows).observe(scroller);

on("spot-pointed", (place) => {
  if (place) reveal(place.row, place.column);
  light(place);
});

function light(place) {
  for (const element of body.querySelectorAll(".lit")) element.classList.remove("lit");
  if (!place) return;
  body.querySelector(`[data-row="${place.row}"]`)?.classList.add("lit");
  cellAt(place.row, place.column)?.classList.add("lit");
}
