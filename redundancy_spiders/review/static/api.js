// Asking the server. Every address is relative, so it carries the token.
import { pause } from "./dom.js";

const UNREACHABLE =
  "The review has ended, and your changes are saved. Start it again, and open the address that it prints.";

export const address = (route, query = {}) => `${route}?${new URLSearchParams(query)}`;

export const get = (route, query) => ask(address(route, query));

export const post = (route, query, body = {}) =>
  ask(address(route, query), { method: "POST", body: JSON.stringify(body) });

async function ask(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(UNREACHABLE);
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered "${response.statusText}". Reload the page.`);
}

/** Follows a job to its end, and gives its last state. */
export async function watch(job, onProgress) {
  for (let wait = 30; ; wait = Math.min(2 * wait, 300)) {
    const state = await get("job", { job });
    onProgress(state);
    if (state.is_over) return state;
    await pause(wait);
  }
}
