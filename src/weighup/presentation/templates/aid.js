"use strict";
// Shows the aid's screens. Each has an entry in the browser's history that holds only its number.

const content = JSON.parse(document.getElementById("content").textContent);
const part = (id) => document.getElementById(id);
const OTHER_SIDE = { a: "b", b: "a" };
let screens, place, visit; // a screen is {name, engine, stage}

function element(tag, children = [], attributes = {}) {
  const made = Object.assign(document.createElement(tag), attributes);
  made.append(...children);
  return made;
}

// As the macros `blocks` and `grid` in parts.html.
function elementsOf({ title, lines, header, rows, isFolded }, number) {
  const paragraphs = () => lines.map((line) => element("p", [line]));
  const heading = number ? element("h2", [title]) : element("h1", [title], { tabIndex: -1 });
  const made = element("section", [heading, ...paragraphs()], {
    className: isFolded ? "printed" : number ? "" : "lead",
  });
  if (rows?.length) {
    const top = element(
      "tr",
      header.map((name) => element("th", [name], { scope: "col" })),
    );
    const body = rows.map(([name, ...cells]) =>
      element("tr", [element("th", [name], { scope: "row" }), ...cells.map((cell) => element("td", [cell]))]),
    );
    const table = element("table", [element("thead", [top]), element("tbody", body)]);
    made.append(
      element("div", [table], { className: "scroll", role: "group", ariaLabel: title, tabIndex: 0 }),
    );
  }
  return isFolded
    ? [element("details", [element("summary", [title]), ...paragraphs()], { className: "screen" }), made]
    : [made];
}

function screenOf(question, isSwapped) {
  const lines = content.questions[question].screens[isSwapped ? 1 : 0];
  return lines.map((line) => content.distinct[line]).join("\n");
}

// wording.py: _subjects
function subjectsOf(figures) {
  const labelsOn = (side) =>
    figures.filter(({ dataset }) => dataset.side === side).map(({ dataset }) => dataset.of);
  return JSON.stringify(["A", "B"].map((side) => labelsOn(side).sort()).sort());
}

// wording.py: after
function markNews(previous) {
  const before = element("template", [], { innerHTML: screenOf(previous.question, previous.isSwapped) });
  const [seen, shown] = [before.content, part("question")].map((each) => [
    ...each.querySelectorAll("[data-of]"),
  ]);
  if (subjectsOf(seen) !== subjectsOf(shown)) return;
  const isSame = (one, other) => one.dataset.of === other.dataset.of && one.textContent === other.textContent;
  const sidesOf = (one) => seen.filter((other) => isSame(one, other)).map(({ dataset }) => dataset.side);
  if (shown.every((one) => sidesOf(one).some((side) => side !== one.dataset.side))) return; // a repeat
  const news = shown.filter((one) => !sidesOf(one).includes(one.dataset.side));
  for (const figure of news)
    figure.replaceChildren(element("mark", [figure.textContent], { title: part("news").dataset.title }));
  if (news.length) part("question").querySelector("h1").after(part("news").content.cloneNode(true));
}

function fill({ name, engine, stage }) {
  for (const id of ["question", "result"]) part(id).textContent = "";
  if (name === "asking") {
    part("question").innerHTML = screenOf(engine.question(stage), content.swaps[stage.answers.length]);
    if (stage.answers.length) markNews(stage.answers.at(-1));
    part("number").textContent = part("number").dataset.text.replace("{number}", stage.answers.length + 1);
    document.querySelector("progress").value = Math.max(
      ...screens.slice(0, place + 1).map((each) => each.progress ?? 0),
    );
  } else if (name === "ending") {
    part("result").append(...new Verdict(engine, stage).blocks().flatMap(elementsOf));
    part("date").textContent = new Date().toLocaleDateString(document.documentElement.lang, {
      dateStyle: "long",
    });
    part("go-on").hidden = engine.question(stage) === null;
    for (const [k, select] of part("correct").querySelectorAll("select").entries())
      select.value = engine.picks[k];
  }
}

function show() {
  const screen = screens[place];
  // After a correction, there may be nothing more to ask where there once was.
  if (screen.name === "asking" && screen.engine.question(screen.stage) === null) screen.name = "ending";
  const { name } = screen;
  fill(screen);
  // A new shield starts its animation afresh, and so takes the second half of a double click.
  part("shield").replaceWith(part("shield").cloneNode());
  for (const each of document.querySelectorAll("main > div")) each.hidden = each.id !== name;
  part(name).querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function go(name, changes = {}) {
  screens = [...screens.slice(0, place + 1), { ...screens[place], ...changes, name }];
  place += 1;
  history.pushState({ visit, place }, "");
  show();
}

function goOn(engine, stage) {
  go(engine.question(stage) === null ? "ending" : "asking", {
    engine,
    stage,
    progress: engine.progress(stage),
  });
}

// Entries that an earlier visit left in the history lead to the welcome, and to nothing of that person's.
function reset() {
  screens = [{ name: "welcome" }];
  place = 0;
  visit = Math.random();
  history.replaceState({ visit, place }, "");
  for (const form of document.forms) form.reset();
  show();
}

function engineFor(form) {
  const selects = [...form.querySelectorAll("select")];
  const number = selects.reduce((kit, select) => kit * (select.length - 1) + Number(select.value), 0);
  return Object.assign(new Engine(content, number), { picks: selects.map((select) => select.value) });
}

function answer(action) {
  const { engine, stage } = screens[place];
  const isSwapped = content.swaps[stage.answers.length];
  const given = {
    question: engine.question(stage),
    answer: (isSwapped && OTHER_SIDE[action]) || action,
    isSwapped,
  };
  goOn(engine, engine.after(stage, given));
}

// Earlier screens change too, so that going back never finds the wrong figures.
function correct(engine) {
  const stages = [engine.first()];
  for (const given of screens[place].stage.answers) stages.push(engine.after(stages.at(-1), given));
  const renewed = (screen) =>
    screen.stage ? { ...screen, engine, stage: stages[screen.stage.answers.length] } : screen;
  screens = screens.slice(0, place + 1).map(renewed);
  show();
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const engine = engineFor(event.target);
  if (event.target.id === "correct") return correct(engine);
  const stage = engine.first();
  if (part("practice").querySelector("h1") && engine.question(stage) !== null)
    go("practice", { engine, stage });
  else goOn(engine, stage);
});

document.addEventListener("click", (event) => {
  const action = event.target.closest("button[name=answer]")?.value;
  const { name, engine, stage } = screens[place];
  const actions = {
    print: () => print(),
    back: () => history.back(),
    stop: () => go("ending"),
    begin: () => goOn(engine, stage),
    again: () => go("confirming"),
    erase: reset,
  };
  if (action in actions) actions[action]();
  else if (action && name === "practice") go("practised");
  else if (action) answer(action);
});

addEventListener("popstate", ({ state }) => {
  // The welcome looks fresh, so Forward must not lead from it to the last patient's result.
  if (state?.visit !== visit || state.place === 0) return reset();
  if (state.place >= screens.length) return history.back();
  place = state.place;
  show();
});

addEventListener("beforeunload", (event) => screens[place].stage?.answers.length && event.preventDefault());

// A browser may keep a page alive after leaving it, and the next patient must not find it filled in.
addEventListener("pageshow", (event) => event.persisted && reset());
reset();
