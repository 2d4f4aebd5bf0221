// Outlining a page's records, and giving each cell's value its column's colour.
import { make } from "./dom.js";

export class Marks {
  #page;
  #bySpot = new Map();
  #rows = new Map();
  #places = new Map();
  #style = make("style");
  #observer = null;

  constructor(page) {
    this.#page = page;
    for (const element of page.querySelectorAll("[data-review-spot]")) {
      const spot = Number(element.dataset.reviewSpot);
      if (!this.#bySpot.has(spot)) this.#bySpot.set(spot, element);
    }
    page.head.append(this.#style);
  }

  element(spot) {
    return this.#bySpot.get(spot);
  }

  /** The elements of the records, or none where the whole page is the record. */
  get records() {
    return [...this.#rows.values()].flatMap(({ record }) => record).filter((each) => !each.matches("html"));
  }

  /** The elements of a cell. If it has none that can be seen, those of its record. */
  elementsOf({ row, column }) {
    const { record = [], cells = [] } = this.#rows.get(row) ?? {};
    const own = cells[column]?.elements.filter((each) => each.getClientRects().length);
    return own?.length ? own : record.filter((each) => !each.matches("html"));
  }

  /** The row, and perhaps the column, that an element is part of. */
  placeOf(element) {
    for (let each = element; each; each = each.parentElement) if (this.#places.has(each)) return this.#places.get(each);
    return null;
  }

  /** `marks` are the server's, for this page and this table. */
  draw(marks, table) {
    this.#clear();
    const elements = (spots = []) => spots.map((spot) => this.element(spot)).filter(Boolean);
    for (const { row, spots, cells } of marks) {
      const entry = {
        record: elements(spots),
        cells: table.columns.map(({ name, hue }, at) => {
          const cell = Object.hasOwn(cells, name) ? cells[name] : {};
          return { elements: elements(cell.spots), isText: !cell.attribute, hue, text: table.rows[row]?.cells[at] };
        }),
      };
      this.#rows.set(row, entry);
      for (const element of entry.record) this.#places.set(element, { row });
      // Of several columns in one element, the first that reads its text has the last word.
      const ranked = [...entry.cells.entries()].reverse().sort(([, a], [, b]) => a.isText - b.isText);
      for (const [column, cell] of ranked) {
        for (const element of cell.elements) this.#places.set(element, { row, column });
      }
    }
    for (const element of this.records) element.setAttribute("data-review-record", "");
    const hues = new Set(table.columns.map(({ hue }) => hue));
    this.#style.textContent = [...hues].map((hue) => `::highlight(hue${hue}) { background-color: oklch(0.78 0.15 ${hue} / 0.42); }`).join("\n");
    this.#colourInView();
  }

  /** Puts `data-review-NAME` on these elements, and on no others. */
  flag(name, elements, hue) {
    for (const element of this.#page.querySelectorAll(`[data-review-${name}]`)) element.removeAttribute(`data-review-${name}`);
    for (const element of elements) {
      element.setAttribute(`data-review-${name}`, "");
      if (hue !== undefined) element.style.setProperty("--review-colour", `oklch(0.6 0.18 ${hue})`);
    }
  }

  #clear() {
    this.#observer?.disconnect();
    this.#page.defaultView.CSS.highlights.clear();
    for (const name of ["record", "cell", "lit"]) this.flag(name, []);
    this.#rows.clear();
    this.#places.clear();
  }

  /** Thousands of ranges would slow the page down, so a record gets its own when it is seen. */
  #colourInView() {
    const waiting = new Map([...this.#rows.values()].map((entry) => [entry.record[0], entry]));
    waiting.delete(undefined);
    this.#observer = new IntersectionObserver(
      (entries, observer) => {
        for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
          observer.unobserve(target);
          waiting.get(target).cells.forEach((cell) => this.#colour(cell));
        }
      },
      { root: this.#page, rootMargin: "600px" },
    );
    for (const [element, entry] of waiting) {
      if (waiting.size > 100) this.#observer.observe(element);
      else entry.cells.forEach((cell) => this.#colour(cell));
    }
  }

  #colour({ elements, isText, hue, text }) {
    const { CSS, Highlight } = this.#page.defaultView;
    if (!CSS.highlights.has(`hue${hue}`)) CSS.highlights.set(`hue${hue}`, new Highlight());
    for (const element of elements) {
      if (isText && element.textContent.trim()) CSS.highlights.get(`hue${hue}`).add(this.#rangeOf(text, element));
      else {
        element.setAttribute("data-review-cell", "");
        element.style.setProperty("--review-colour", `oklch(0.6 0.18 ${hue})`);
      }
    }
  }

  /** The value itself if the element spells it so, and otherwise all of the element. */
  #rangeOf(text, element) {
    const range = this.#page.createRange();
    range.selectNodeContents(element);
    const walker = this.#page.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (text && walker.nextNode()) {
      const { data } = walker.currentNode;
      const start = data.indexOf(text);
      if (start < 0 || /\d/.test(data.charAt(start - 1) + data.charAt(start + text.length))) continue;
      range.setStart(walker.currentNode, start);
      range.setEnd(walker.currentNode, start + text.length);
      break;
    }
    return range;
  }
}
