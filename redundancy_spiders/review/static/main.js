// Which screen is shown. The address names the open scraper, so a reload comes back to it.
import { get, post } from "./api.js";
import { $ } from "./dom.js";
import { showHome } from "./home.js";
import { hideError, showError, waitFor } from "./messages.js";
import { closeTable, openTable } from "./store.js";
import "./workspace.js";

async function route() {
  const path = new URLSearchParams(location.hash.slice(1)).get("wrapper");
  hideError();
  if (path) return open(path, `Opening ${path}`);
  const { first } = await home();
  if (first && !location.hash) await enter(first.job, `Opening ${first.location}`, "replaceState");
}

async function home(error) {
  closeTable();
  $("workspace").hidden = true;
  const answer = await get("home");
  showHome(answer.saved, error);
  return answer;
}

async function open(given, title, move = "replaceState") {
  const { job } = await post("open", {}, { location: given });
  await enter(job, title, move);
}

async function enter(job, title, move) {
  try {
    const path = await waitFor(job, title);
    if (!path) return await home();
    history[move](null, "", `#${new URLSearchParams({ wrapper: path })}`);
    await openTable(path);
    $("home").hidden = true;
    $("workspace").hidden = false;
  } catch (error) {
    await home(error);
  }
}

$("address-form").addEventListener("submit", (event) => {
  event.preventDefault();
  open($("address").value, "Learning where the records are", "pushState");
});
addEventListener("hashchange", route);
addEventListener("unhandledrejection", (event) => showError(event.reason));
route();
