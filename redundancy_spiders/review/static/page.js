// The pane with the site's page: stepping through the sample, and pointing by mouse or keyboard.
import { address, get } from "./api.js";
import { $, counted, fill, make } from "./dom.js";
import { dress, fit, isTree, newFrame, parsed, uncover } from "./frame.js";
import { Marks } from "./marks.js";
import { chooseList, emit, on, store } from "./store.js";

const stage = $("stage");
let shown = {}; // The page's `sample`, `number`, `frame` and `marks`, and a promise that it is `ready`.
let lastListPage = 0;
let cursor = null;

on("table", (table) => {
  const choice = ({ number, records, values }) => make("option", { value: number }, `${counted(records, "record")}: ${values[0] ?? ""}`);
  fill($("lists"), make("option", { value: "", hidden: true }, "Other lists"), table.lists.map(choice));
  $("lists").hidden = !table.lists.length;
  if (shown.sample !== table.sample) turnTo(table.rows[0]?.page ?? 0);
  else {
    const page = shown;
    page.ready = page.ready.then(() => mark(page));
    showBar();
  }
});
on("turn", turnTo);
on("correcting", async (cell) => {
  $("page-hint").classList.toggle("correcting", Boolean(cell));
  $("page-hint").textContent = cell
    ? `Click the right ${cell.column}. Esc cancels.`
    : "Click a value, or select a part of it, to make it a column.";
  if (!cell) return;
  await turnTo(cell.page);
  stage.focus();
});
on("cell-pointed", (place) => light(place));
on("cell-chosen", async (place) => {
  const row = store.table.rows[place.row];
  const page = store.table.columns[place.column].is_followed ? row.own_page : row.page;
  if (page == null) return;
  await turnTo(page);
  cursor = light(place);
});
on("picked", (spot) => shown.marks?.flag("hover", [shown.marks.element(spot)].filter(Boolean)));

$("earlier-page").onclick = () => turnTo(shown.number - 1);
$("later-page").onclick = () => turnTo(shown.number + 1);
$("back-to-list").onclick = () => turnTo(lastListPage);
$("lists").onchange = ({ target }) => chooseList(target.value);
new ResizeObserver(() => shown.frame && fit(shown.frame)).observe(stage);

function turnTo(number) {
  const { path, sample, pages, sampled_pages, location } = store.table;
  if (shown.sample === sample && shown.number === number) return shown.ready;
  const page = (shown = { sample, number, ready: Promise.resolve() });
  cursor = null;
  if (number < sampled_pages) lastListPage = number;
  showBar();
  $("page-styles").textContent = "";
  if (pages.length) {
    page.frame = newFrame(address("frame", { path, sample, page: number }));
    fill(stage, page.frame);
    page.ready = load(page);
  } else {
    const advice = "Its columns can still be changed. To point at a page, give the site's address on the start page.";
    fill(stage, make("p", { class: "quiet" }, `No page of ${location || "this scraper"} is at hand. ${advice}`));
  }
  return page.ready;
}

async function load(page) {
  const content = await parsed(page.frame);
  if (!content) return;
  page.marks = new Marks(content);
  listenTo(content);
  const [{ settled }] = await Promise.all([dress(page.frame, (text) => ($("page-styles").textContent = text)), mark(page)]);
  const showRecords = () => {
    if (page !== shown) return;
    fit(page.frame);
    uncover(content, page.marks.records);
    const first = page.marks.records[0];
    const { top = 0 } = first?.getBoundingClientRect() ?? {};
    if (!cursor && top > content.defaultView.innerHeight / 2) content.defaultView.scrollBy(0, top - 80);
  };
  showRecords();
  settled.then(showRecords);
  page.frame.classList.remove("loading");
}

async function mark(page) {
  const { table } = store;
  if (page !== shown || !page.marks || !table) return;
  // If the table has changed meanwhile, that change draws the marks.
  const marks = await get("marks", { path: table.path, sample: page.sample, page: page.number }).catch(() => null);
  if (marks && page === shown && table === store.table) page.marks.draw(marks, table);
}

function showBar() {
  const { pages, sampled_pages } = store.table;
  const isOwnPage = shown.number >= sampled_pages;
  $("pager").hidden = isOwnPage;
  $("back-to-list").hidden = !isOwnPage || !pages.length;
  $("page-number").textContent = `Page ${shown.number + 1} of ${sampled_pages}`;
  $("earlier-page").disabled = shown.number === 0;
  $("later-page").disabled = shown.number >= sampled_pages - 1;
  const url = ($("page-url").title = pages[shown.number] ?? "");
  $("page-url").textContent = url.startsWith("file:") ? url.split("/").pop() : url.replace(/^https?:\/\//, "");
}

function light(place) {
  const elements = (place && shown.marks?.elementsOf(place)) ?? [];
  shown.marks?.flag("lit", elements, store.table?.columns[place?.column]?.hue);
  if (elements.length) reveal(elements[0]);
  return elements[0] ?? null;
}

function reveal(element) {
  const { top, bottom, left } = element.getBoundingClientRect();
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView;
  const isInView = top >= 0 && Math.min(bottom, top + 40) <= innerHeight && left >= 0 && left < innerWidth - 20;
  if (!isInView) element.scrollIntoView({ block: "center", inline: "nearest", container: "nearest" });
}

function listenTo(content) {
  const spotAt = (node) => (node.nodeType === Node.ELEMENT_NODE ? node : node.parentElement)?.closest("[data-review-spot]");
  const isFold = (event) => isTree(content) && event.target.closest("summary");
  for (const name of ["click", "auxclick", "submit", "dragstart"]) {
    content.addEventListener(name, (event) => isFold(event) || event.preventDefault(), true);
  }
  content.addEventListener("mousedown", ({ shiftKey }) => {
    $("picker").togglePopover(false);
    if (!shiftKey) content.getSelection().removeAllRanges(); // A click on a picture would leave it.
  });
  content.addEventListener("mouseover", ({ target }) => $("picker").matches(":popover-open") || hover(spotAt(target)));
  content.documentElement.addEventListener("mouseleave", () => $("picker").matches(":popover-open") || hover(null));
  content.addEventListener("mouseup", (event) => {
    if (event.button || isFold(event) || event.target.matches("html")) return;
    const selection = content.getSelection();
    const selected = selection.toString().trim();
    const element = spotAt(selected ? selection.getRangeAt(0).commonAncestorContainer : event.target);
    const { clientX: left, clientY: y } = event;
    if (element) pick(element, selected || ownTextAt(element, left, y), { left: left - 30, top: y - 12, bottom: y + 12 });
  });
  content.addEventListener("keydown", (event) => emit("frame-key", event));
}

/** The words under the pointer, where they stand bare beside other elements. */
function ownTextAt(element, x, y) {
  const range = element.ownerDocument.createRange();
  const isUnder = (node) => {
    range.selectNode(node);
    return [...range.getClientRects()].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  };
  const node = [...element.childNodes].find((each) => each.nodeType === Node.TEXT_NODE && isUnder(each));
  return node && element.children.length && node.data.trim() !== element.textContent.trim() ? node.data.trim() : "";
}

function hover(element) {
  const place = element && shown.marks.placeOf(element);
  shown.marks.flag("hover", element && !element.matches("html, body") ? [element] : []);
  emit("spot-pointed", place);
}

/** `box` is in the frame's own coordinates. */
function pick(element, part, box) {
  const outer = shown.frame.getBoundingClientRect();
  const scale = outer.width / shown.frame.offsetWidth;
  const near = { left: outer.left + scale * box.left, top: outer.top + scale * box.top, bottom: outer.top + scale * box.bottom };
  cursor = element;
  emit("pick", { page: shown.number, spot: Number(element.dataset.reviewSpot), part, near });
}

stage.addEventListener("keydown", (event) => {
  if (!shown.marks) return;
  if (event.key === "Enter" && cursor) pick(cursor, "", cursor.getBoundingClientRect());
  else if (!moveCursor(event.key)) return;
  event.preventDefault();
});

/** Left and right go from value to value, and up and down from record to record. */
function moveCursor(key) {
  const { marks, frame } = shown;
  const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
  if (!way) return false;
  const content = frame.contentDocument;
  const isText = (node) => node.nodeType === Node.TEXT_NODE && node.data.trim();
  const isValue = (each) => each.matches("[data-review-spot]") && (each.matches("img") || [...each.childNodes].some(isText)) && each.checkVisibility();
  const walker = content.createTreeWalker(content.body, NodeFilter.SHOW_ELEMENT);
  const isVertical = ["ArrowUp", "ArrowDown"].includes(key) && marks.records.length > 0;
  const row = cursor && marks.placeOf(cursor)?.row;
  walker.currentNode = cursor ?? marks.records[0] ?? content.body;
  while (way > 0 || !cursor ? walker.nextNode() : walker.previousNode()) {
    const element = walker.currentNode;
    if (!isValue(element) || (isVertical && row != null && marks.placeOf(element)?.row === row)) continue;
    cursor = element;
    reveal(element);
    hover(element);
    if (!store.correcting) $("page-hint").textContent = `Enter takes: ${element.textContent.trim() || "this picture"}`;
    break;
  }
  return true;
}
