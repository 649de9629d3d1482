// One moment, shared by the video, the playhead, the list of steps and the panel.
const rail = byId("rail");
const now = { t: null, actor: texts[steps[0]?.actor], step: null };

function show(t, step = stepAt(now.actor, t)) {
  now.t = t;
  if (timeline && t !== null) timeline.point(t);
  if (!rail) return;
  byId("now").textContent = t === null ? `Step ${step?.n ?? ""}` : `At ${clock(t)}`;
  byId("actor").value = now.actor;
  if (step === now.step) return;
  now.step = step;
  const nothing = make("p", "note", steps.length ? "No step yet." : "The journal logs no steps.");
  byId("moment").replaceChildren(...(step ? describe(step) : [nothing]));
  if (stepList) stepList.follow(step);
}

function go(t, actor, step) {
  if (stepsOf.has(actor)) now.actor = actor;
  show(t, step);
  if (film && t !== null) byId("unfilmed").hidden = film.seek(t);
  if (rail) rail.classList.add("open");
  else byId("timeline")?.scrollIntoView();
}

const goToStep = (step) => step && go(step.t, texts[step.actor], step);

function walk(by) {
  const own = stepsOf.get(now.actor);
  goToStep(own[own.indexOf(now.step) + by]);
}

document.addEventListener("click", ({ target }) => {
  const aim = target.closest("[data-t], [data-line], [data-step]")?.dataset;
  const selecting = !target.closest("button") && !getSelection().isCollapsed;
  if (!aim || selecting) return;
  if (aim.step) goToStep(steps[aim.step]);
  else if (aim.t) go(Number(aim.t), aim.actor);
  else goToStep(steps.find((step) => texts[step.file] === aim.file && step.line >= Number(aim.line)));
});

if (timeline) timeline.follow(go);
if (film) {
  film.follow((t) => {
    byId("unfilmed").hidden = true;
    show(t);
  });
}
if (stepList) {
  byId("search").addEventListener("input", ({ target }) => stepList.search(target.value));
  byId("earlier").addEventListener("click", () => stepList.turn(-1));
  byId("later").addEventListener("click", () => stepList.turn(1));
}
if (rail) {
  byId("actor").append(...[...stepsOf.keys()].sort().map((actor) => new Option(actor, actor)));
  byId("actor").hidden = stepsOf.size < 2;
  byId("actor").addEventListener("change", ({ target: { value } }) =>
    now.t === null ? goToStep(stepsOf.get(value)[0]) : go(now.t, value),
  );
  byId("previous").addEventListener("click", () => walk(-1));
  byId("next").addEventListener("click", () => walk(1));
  byId("watch")?.addEventListener("click", () => rail.classList.add("open"));
  byId("dismiss").addEventListener("click", () => {
    rail.classList.remove("open");
    for (const video of videos) video.pause();
  });
  show(steps.length ? steps[0].t : 0, steps[0]);
  if (film && now.t !== null) film.seek(now.t);
}
