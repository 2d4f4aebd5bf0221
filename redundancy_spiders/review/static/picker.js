// What opens on a click in the page: the columns that the value could make, or the cell to correct.
import { post } from "./api.js";
import { $, counted, fill, make, sentence, showNear } from "./dom.js";
import { offerButton } from "./offers.js";
import { chooseList, correct, emit, on, step, store } from "./store.js";

const picker = $("picker");
let latest = null;

on("pick", (click) => ask({ ...click, target: store.correcting?.column ?? "" }));
on("table", () => picker.togglePopover(false));
picker.addEventListener("beforetoggle", ({ newState }) => {
  if (newState === "open") return;
  latest = null;
  emit("picked", null);
  if (picker.contains(document.activeElement)) setTimeout(() => document.activeElement === document.body && $("stage").focus());
});

/** `click` has the `page`, `spot`, `aspect` and `part`, where it is `near`, and the `target` column. */
async function ask(click) {
  const { path, sample } = store.table;
  const { page, spot, aspect, part } = click;
  latest = click;
  emit("picked", spot);
  if (!picker.matches(":popover-open")) showNear(fill(picker, make("p", { class: "quiet" }, "Looking at the other records…")), click.near);
  const answer = await post("point", { path }, { sample, page, spot, aspect, part }).catch((error) => ({ error }));
  if (latest !== click) return;
  if (answer.error) showNear(fill(picker, make("p", { class: "notice" }, answer.error.message)), click.near);
  else draw(click, answer);
}

function draw(click, answer) {
  fill(picker, answer.aspects.length ? choices(click, answer) : nothingToTake(click, answer), answer.list && otherList(answer.list));
  showNear(picker, click.near);
  (picker.querySelector(".primary, .offer:enabled") ?? picker.querySelector("input, button") ?? $("stage")).focus();
}

function nothingToTake(click, answer) {
  if (answer.position !== null) return [make("p", {}, "There is no text, link or picture here."), widerButton(click, answer)];
  const advice = answer.list ? "This is in another list." : "This is in no record. Click inside one of the outlined ones.";
  return make("p", {}, advice);
}

function otherList({ number, records }) {
  const take = () => {
    picker.hidePopover();
    chooseList(number);
  };
  return make("button", { onclick: take }, `Take this list instead (${counted(records, "record")})`);
}

function widerButton(click, { wider }) {
  const widen = () => ask({ ...click, spot: wider, aspect: "", part: "" });
  return wider != null && make("button", { class: "plain wider", title: "Take the element around this one", onclick: widen }, "Wider ↗");
}

function choices(click, answer) {
  const { columns, sampled_pages } = store.table;
  const isOwnPage = click.page >= sampled_pages;
  const targets = columns.filter((column) => column.is_followed === isOwnPage && !column.is_group);
  const target = targets.find(({ name }) => name === click.target)?.name;

  const aspect = (key) =>
    make(
      "button",
      { class: "plain", "aria-pressed": String(key === answer.aspect), onclick: () => ask({ ...click, aspect: key, part: "" }) },
      key.startsWith("@") ? key.slice(1) : sentence(key),
    );
  const value = make("input", { value: answer.value, title: "To take a part, delete the rest and press Enter.", dir: "auto" });
  value.onkeydown = ({ key }) => key === "Enter" && ask({ ...click, aspect: answer.aspect, part: value.value });
  const where = make(
    "select",
    { onchange: () => draw({ ...click, target: where.value }, { ...answer, value: value.value }) },
    make("option", { value: "" }, "A new column"),
    targets.map(({ name }) => make("option", { selected: name === target }, name)),
  );
  const name = make("input", { placeholder: answer.offers[0]?.name, spellcheck: "false" });
  name.onkeydown = ({ key }) => key === "Enter" && picker.querySelector(".offer:enabled")?.click();

  const cell = { page: click.page, position: answer.position, column: target };
  const offer = (each) => {
    const isThere = target ? each.same_as === target : Boolean(each.same_as);
    const label = isThere ? `Already in ${each.same_as}` : target ? "Use for all rows" : "Add column";
    return offerButton(each, label, () => step({ step: "take", offer: each.offer, name: name.value.trim(), column: target }), isThere);
  };
  return [
    make("div", { class: "aspects" }, answer.aspects.map(aspect), widerButton(click, answer)),
    make("label", {}, "Value", value),
    make("label", {}, "Put in", where),
    target
      ? make("button", { class: "primary", onclick: () => correct(cell, value.value) }, "Correct this cell")
      : make("label", {}, "Name", name),
    ...answer.offers.map(offer),
    !answer.offers.length && make("p", { class: "notice" }, "No rule reads just that. Try a whole word or value, as the page spells it."),
  ];
}
