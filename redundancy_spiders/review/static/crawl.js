// The whole crawl: its progress, stopping it, its files, and the command that does it again.
import { address, post, watch } from "./api.js";
import { $, counted, fill, make } from "./dom.js";
import { on, store } from "./store.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", json: "JSON" };
let crawl = {}; // The `job` of the open scraper, and its last `state`.

on("table", ({ crawl: job }) => (job === crawl.job ? draw() : follow(job)));

$("open-crawl").onclick = async () => {
  if (!crawl.job || isOutdated()) await start();
  $("crawl").showModal();
};
$("crawl-again").onclick = start;
$("crawl-stop").onclick = () => {
  $("crawl-stop").disabled = true;
  post("stop", { job: crawl.job });
};
$("copy").onclick = async () => {
  await navigator.clipboard.writeText(store.table.command);
  $("copy").textContent = "Copied";
  setTimeout(() => ($("copy").textContent = "Copy"), 2000);
};

const isOutdated = () => Boolean(crawl.state?.result) && crawl.state.result.revision !== store.table.revision;

async function start() {
  const { job } = await post("crawl", { path: store.table.path });
  follow(job);
}

function follow(job) {
  const own = (crawl = { job });
  $("crawl-stop").disabled = false;
  draw();
  if (!job) return;
  watch(job, (state) => {
    own.state = state;
    if (own === crawl && store.table) draw();
  });
}

function draw() {
  const { path, command } = store.table;
  const { is_over = false, error, result, stated_total, ...progress } = crawl.state ?? {};
  const { rows = 0, pages = 0, failure, is_stopped, files = {}, summary = [] } = result ?? progress;
  const isPartial = Boolean(error || failure || is_stopped);
  $("open-crawl").textContent = crawl.job && !is_over ? `Crawling: ${counted(rows, "row")}` : "Get all rows";
  $("crawl-title").textContent = !is_over ? "Crawling" : is_stopped ? "The crawl was stopped" : isPartial ? "The crawl failed" : "Your table is ready";
  $("crawl-state").textContent = `${counted(rows, "row")} from ${counted(pages, "page")}`;
  $("crawl-progress").hidden = $("crawl-stop").hidden = is_over;
  if (stated_total) $("crawl-progress").value = rows / stated_total;
  else $("crawl-progress").removeAttribute("value");
  $("crawl-again").hidden = !is_over;

  const warnings = [
    error ?? failure,
    isPartial && rows && "The files hold only the rows so far.",
    isOutdated() && "The columns have changed since this crawl began.",
  ].filter(Boolean);
  $("crawl-warning").hidden = !warnings.length;
  $("crawl-warning").textContent = warnings.join(" ");
  const link = ([format, label]) =>
    files[format] && make("a", { class: `button ${isPartial ? "" : "primary"}`, href: address("download", { path, format }), download: true }, `Download ${label}`);
  fill($("downloads"), Object.entries(FORMATS).map(link));
  $("crawl-details").hidden = !summary.length;
  $("crawl-summary").textContent = summary.join("\n");
  $("command").textContent = command;
}
