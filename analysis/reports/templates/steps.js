// The steps: their list, and what the agent saw, could do and chose at one. Journal text is only ever a text node.
const byId = (id) => document.getElementById(id);
const payload = JSON.parse(byId("payload").textContent);
const { columns, rows, texts } = payload.steps;
const steps = rows.map((row, index) => Object.fromEntries([["index", index], ...columns.map((name, i) => [name, row[i]])]));
const stepsOf = new Map();
for (const step of steps) {
  if (!stepsOf.has(texts[step.actor])) stepsOf.set(texts[step.actor], []);
  stepsOf.get(texts[step.actor]).push(step);
}

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child));
  return element;
}

function clock(t, digits = 1) {
  const [whole, fraction] = Math.abs(t).toFixed(digits).split(".");
  const two = (part) => String(Math.floor(part % 60)).padStart(2, "0");
  const head = whole >= 3600 ? `${Math.floor(whole / 3600)}:${two(whole / 60)}` : Math.floor(whole / 60);
  return `${t <= -0.05 ? "-" : ""}${head}:${two(whole)}${fraction ? `.${fraction}` : ""}`;
}

// The last of an actor's steps to have begun. A video's clock is a little coarser than the journal's.
function stepAt(actor, t) {
  const own = stepsOf.get(actor) ?? [];
  let [low, high] = [0, own.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (own[middle].t <= t + 0.002) low = middle + 1;
    else high = middle;
  }
  return own[low - 1];
}

const titleOf = (step) => texts[step.description] ?? texts[step.action] ?? "Not logged";

// {"x":1.23456,"y":64} reads better as x 1.2, y 64.
function readable(value) {
  if (!/^[[{]/.test(value)) return value;
  const spaced = value.replace(/^[[{]|[\]}]$/g, "").replace(/"([^"]*)":/g, "$1 ").replace(/,(?=\S)/g, ", ");
  return spaced.replace(/(\d\.\d)\d+/g, "$1").replaceAll('"', "");
}

function describe(step) {
  const where = [step.t !== null && `Step ${step.n.toLocaleString("en")}`, texts[step.stage], `${texts[step.file]}:${step.line}`];
  const parts = [make("p", "note", where.filter((part) => part).join(" · "))];
  const add = (title, ...children) => children.some((child) => child) && parts.push(make("div", "", make("h3", "", title), ...children));
  const paragraph = (text, className) => text && make("p", className, text);
  add("Objective", paragraph(texts[step.objective]));
  const code = texts[step.code] ?? "";
  add("Chose", make("b", "", titleOf(step)), !titleOf(step).includes(code) && make("pre", "", code));
  const ending = [{ true: "Succeeded", false: "Failed" }[step.ok], step.seconds !== null && `${step.seconds} s`];
  add(
    "Got",
    paragraph(texts[step.outcome]),
    paragraph([...ending, texts[step.change]].filter((part) => part).join(" · "), step.ok === false ? "bad" : "note"),
  );
  const options = step.offered.map(([text, chance, chosen]) =>
    make("li", chosen ? "chosen" : "", make("span", "", texts[text]), chance !== null && make("span", "", `${Math.round(chance * 100)}%`)),
  );
  const unlisted = step.options - options.length;
  add("Could do", options.length && make("ul", "", ...options), unlisted > 0 && paragraph(`and ${unlisted} more`, "note"));
  const seen = step.seen.flatMap(([key, value]) => [make("dt", "", texts[key]), make("dd", "", readable(texts[value]))]);
  add("Saw", seen.length && make("dl", "", ...seen), paragraph(texts[step.told]));
  return parts;
}

// Only one page of the list is ever in the document.
const stepList = byId("steps") && {
  size: 8,
  first: 0,
  matching: steps,
  current: undefined,
  follow(step) {
    this.current = step;
    if (step && this.matching === steps) this.first = step.index - (step.index % this.size);
    this.draw();
  },
  turn(pages) {
    this.first += pages * this.size;
    this.draw();
  },
  search(words) {
    const wanted = words.trim().toLowerCase();
    const hits = texts.map((text) => text.toLowerCase().includes(wanted));
    const fields = ["actor", "stage", "action", "description", "code", "outcome"];
    const fits = (step) => fields.some((name) => hits[step[name]]) || (wanted === "failed" && step.ok === false);
    this.matching = wanted ? steps.filter(fits) : steps;
    this.first = 0;
    this.draw();
  },
  draw() {
    const shown = this.matching.slice(this.first, this.first + this.size);
    const lines = shown.map((step) => {
      const row = make(
        "tr",
        step === this.current ? "current" : "",
        make("td", "", make("button", "at", step.t === null ? `#${step.n}` : clock(step.t, step.t < 3600 ? 1 : 0))),
        make("td", "", stepsOf.size > 1 && make("span", "note", `${texts[step.actor]} `), titleOf(step)),
        make("td", "note", step.ok === false && make("span", "bad", "failed "), texts[step.outcome]),
      );
      row.dataset.step = step.index;
      return row;
    });
    byId("steps").querySelector("tbody").replaceChildren(...lines);
    const [last, count] = [this.first + shown.length, this.matching.length];
    byId("range").textContent = count ? `${this.first + 1}–${last} of ${count.toLocaleString("en")}` : "No such step";
    byId("earlier").disabled = this.first === 0;
    byId("later").disabled = last >= count;
  },
};
