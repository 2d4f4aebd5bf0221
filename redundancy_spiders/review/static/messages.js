// Telling the user of errors, and of work that takes a while.
import { post, watch } from "./api.js";
import { $, fill, make, sentence } from "./dom.js";

/** `remedy` is a button's `label` and what it does, its `action`. */
export function showError(error, remedy) {
  hideError();
  fill(
    $("toast"),
    make("span", {}, error.message),
    remedy && make("button", { onclick: remedy.action }, remedy.label),
    make("button", { class: "plain", "aria-label": "Dismiss", onclick: hideError }, "✕"),
  ).showPopover();
}

export const hideError = () => $("toast").togglePopover(false);

/** Shows a job's progress until it ends. Gives its result, or undefined if the user stopped it. */
export async function waitFor(job, title) {
  let isStopped = false;
  const stop = (event) => {
    event.preventDefault();
    isStopped = true;
    $("progress-message").textContent = "Stopping";
    post("stop", { job });
  };
  $("progress-title").textContent = title;
  $("progress-message").textContent = "";
  $("progress-stop").onclick = $("progress").oncancel = stop;
  const delay = setTimeout(() => $("progress").showModal(), 150);
  try {
    const { error, result } = await watch(job, ({ message }) => {
      if (!isStopped) $("progress-message").textContent = sentence(message);
    });
    if (error && !isStopped) throw new Error(error);
    return error ? undefined : result;
  } finally {
    clearTimeout(delay);
    $("progress").close();
  }
}
