// The open scraper's table, the steps that change it, and the events between the panes.
import { get, post } from "./api.js";
import { hideError, showError, waitFor } from "./messages.js";

const HUES = [255, 150, 55, 330, 195, 100, 20, 295, 170, 225];

/** `table` is as the server last gave it. `correcting` is the cell that the next click is for. */
export const store = { table: null, correcting: null };

const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));

let queue = Promise.resolve();
let waiting = 0;

export async function openTable(path) {
  const table = await get("table", { path });
  store.table = null;
  show(table);
}

export function closeTable() {
  store.table = null;
}

/** Makes a change, after any that is under way. Tells whether it was made. */
export function step(change, remedy) {
  const { path } = store.table;
  hideError();
  document.body.classList.toggle("busy", ++waiting > 0);
  queue = queue.then(async () => {
    try {
      show(await post("step", { path }, change));
      return true;
    } catch (error) {
      showError(error, remedy);
      return false;
    } finally {
      document.body.classList.toggle("busy", --waiting > 0);
    }
  });
  return queue;
}

/** `cell` has a `page`, a `position` there and a `column`. No text says that it should be empty. */
export function correct(cell, text) {
  const change = { step: "correct", sample: store.table.sample, ...cell, text };
  const remedy = { label: "Forget my earlier answers", action: () => step({ ...change, forget: true }) };
  return step(change, columnCalled(cell.column).is_corrected && text && remedy);
}

export function chooseList(number) {
  return afterJob(post("list", { path: store.table.path, number }), "Learning the other list");
}

export async function openOwnPage(row) {
  const started = () => post("own-page", { path: store.table.path }, { location: row.link });
  const page = row.own_page ?? (await afterJob(started(), "Fetching the records' own pages"));
  if (page != null) emit("turn", page);
}

async function afterJob(started, title) {
  const { path } = store.table;
  hideError();
  const result = await started.then(({ job }) => waitFor(job, title)).catch(showError);
  show(await get("table", { path }));
  return result;
}

/** Shows what another program has saved meanwhile. */
export async function catchUp() {
  const { table } = store;
  if (!table || waiting || document.hidden || document.querySelector("#progress[open]")) return;
  const revision = await get("revision", { path: table.path }).catch(() => table.revision);
  if (revision === table.revision || table !== store.table || waiting) return;
  table.revision = revision; // A file that cannot be read is reported once.
  await get("table", { path: table.path }).then(show, showError);
}

export function setCorrecting(cell) {
  store.correcting = cell;
  emit("correcting", cell);
}

export const columnCalled = (name) => store.table.columns.find((column) => column.name === name);

function show(table) {
  if (store.table && store.table.path !== table.path) return;
  giveHues(table.columns, store.table?.columns ?? []);
  store.table = table;
  setCorrecting(null);
  emit("table", table);
}

/** A column keeps its colour when it is renamed, moved or corrected. */
function giveHues(columns, earlier) {
  for (const column of columns) {
    const same = earlier.find(({ id }) => id === column.id) ?? earlier.find(({ name }) => name === column.name);
    column.hue = same?.hue;
  }
  const uses = (hue) => columns.filter((column) => column.hue === hue).length;
  for (const column of columns) column.hue ??= HUES.toSorted((a, b) => uses(a) - uses(b))[0];
}
