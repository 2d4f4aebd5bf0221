// Loading the site's page into a sandboxed frame, with its styles and the pictures in view.
import { counted, make, pause } from "./dom.js";

const LONGEST_WAIT_FOR_STYLES = 700;
const SMALLEST_SCALE = 0.65;
const NO_PICTURE = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="32" height="24"><path d="M6 19l7-9 5 6 3-3 5 6z" fill="#b4bdcb"/></svg>',
)}`;
const ownStyle = fetch("frame.css").then((response) => response.text());

export const newFrame = (src) =>
  make("iframe", { src, sandbox: "allow-same-origin", title: "The site's page", tabindex: -1, class: "loading" });

/** Gives the frame's document once it is parsed. Its `load` would wait for every background. */
export async function parsed(frame) {
  while (frame.isConnected) {
    const page = frame.contentDocument;
    if (page?.URL === frame.src && page.readyState !== "loading") {
      page.head.append(make("style", {}, await ownStyle));
      return page;
    }
    await pause(10);
  }
  return null;
}

/** Asks for the styles, and tells `report` how they stand. It waits for them only a moment. */
export async function dress(frame, report) {
  const page = frame.contentDocument;
  const sheets = [...page.querySelectorAll("link[data-review-asset]")];
  const isBare = () => !page.querySelector("style[media]"); // Ours have no such attribute.
  let [waiting, missing] = [sheets.length, 0];
  const update = () => {
    if (!frame.isConnected) return;
    const isUnstyled = sheets.length ? missing + waiting === sheets.length : isBare();
    page.documentElement.toggleAttribute("data-review-unstyled", isUnstyled && !isTree(page));
    report(waiting ? `Fetching ${counted(waiting, "style sheet")}` : missing ? `${counted(missing, "style sheet")} missing` : "");
  };
  const loads = sheets.map(async (sheet) => {
    const isThere = await load(sheet, "href");
    [waiting, missing] = [waiting - 1, missing + !isThere];
    update();
  });
  update();
  const settled = Promise.all(loads);
  await Promise.race([settled, pause(LONGEST_WAIT_FOR_STYLES)]);
  if (frame.isConnected) showPicturesInView(page);
  return { settled };
}

export const isTree = (page) => page.documentElement.hasAttribute("data-review-tree");

/** Shrinks a page whose records are wider than the pane. */
export function fit(frame) {
  const root = frame.contentDocument?.documentElement;
  if (!root?.scrollWidth) return;
  frame.style.setProperty("--scale", 1);
  const record = root.querySelector("[data-review-record]");
  const width = record ? Math.max(1, record.getBoundingClientRect().right + root.scrollLeft) : root.scrollWidth;
  frame.style.setProperty("--scale", Math.max(SMALLEST_SCALE, Math.min(1, root.clientWidth / width)));
}

/** Undoes what the site leaves to its scripts: records that are hidden, and notices over them. */
export function uncover(page, records) {
  for (const record of records.slice(0, 200)) {
    if (record.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    for (let element = record; element; element = element.parentElement) {
      const { display, opacity, visibility } = page.defaultView.getComputedStyle(element);
      if (display === "none") element.style.setProperty("display", element.matches("tr") ? "table-row" : "block", "important");
      if (opacity === "0") element.style.setProperty("opacity", "1", "important");
      if (visibility === "hidden") element.style.setProperty("visibility", "visible", "important");
    }
  }
  const { innerWidth, innerHeight } = page.defaultView;
  for (const height of [0.5, 0.95]) {
    for (const element of page.elementsFromPoint(innerWidth / 2, innerHeight * height)) {
      const isFixed = page.defaultView.getComputedStyle(element).position === "fixed";
      if (isFixed && !element.matches("body") && !records.some((record) => element.contains(record))) {
        element.style.setProperty("display", "none", "important");
      }
    }
  }
}

function showPicturesInView(page) {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        observer.unobserve(target);
        load(target, "src").then((isThere) => isThere || showAsMissing(target));
      }
    },
    { root: page, rootMargin: "200px" },
  );
  for (const picture of page.querySelectorAll("img[data-review-asset]")) observer.observe(picture);
}

function showAsMissing(picture) {
  picture.setAttribute("data-review-missing", "");
  picture.title ||= picture.alt;
  picture.src = NO_PICTURE;
}

function load(element, attribute) {
  return new Promise((resolve) => {
    if (!element.dataset.reviewAsset) return resolve(false);
    element.addEventListener("load", () => resolve(true));
    element.addEventListener("error", () => resolve(false));
    element.setAttribute(attribute, element.dataset.reviewAsset);
  });
}
