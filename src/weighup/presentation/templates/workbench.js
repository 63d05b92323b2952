// The workbench's pages work without this. It saves each change as it is made, and keeps a page up to date.
"use strict";

const POLL = 2000; // milliseconds between looks for a change made elsewhere
const JOB_POLL = 400;
const LONGEST_CLICK = 1000;
const STOPPED = "weighup has stopped. Start it again and open its new link. Nothing is saved until then.";
const DOES_NOT_FIT = "That block does not fit here, so nothing was pasted.";
const byId = (id) => document.getElementById(id);
const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

async function ask(address, fields) {
  const options = fields ? { method: "POST", body: new URLSearchParams(fields) } : {};
  const response = await fetch(address, { ...options, headers: { Accept: "application/json" } }).catch(() => null);
  const reply = response && (await response.json().catch(() => null));
  return reply ? { ...reply, status: response.status } : { error: STOPPED, status: 0 };
}

// A click is lost if what it began on is replaced before it ends.
let release = Promise.resolve();
document.addEventListener("pointerdown", () => {
  const ended = new Promise((resolve) => ["pointerup", "pointercancel"].forEach((name) => addEventListener(name, resolve, { once: true })));
  release = Promise.race([ended, pause(LONGEST_CLICK)]).then(() => pause(0));
});

// Whoever is typing keeps their place and their text.
function replaceContent(region, html, keepsText = true) {
  const active = region.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = region.querySelector(".cells");
  const offsets = scrolled && [scrolled.scrollLeft, scrolled.scrollTop];
  region.innerHTML = html;
  if (offsets) region.querySelector(".cells")?.scrollTo(...offsets);
  const same = active?.id && byId(active.id);
  if (same) {
    if (keepsText && isTyped(active) && active.value !== active.defaultValue) same.value = active.value;
    same.focus({ preventScroll: true });
    if (same.setSelectionRange && same.type === "text") same.setSelectionRange(active.selectionStart, active.selectionEnd);
  }
  region.querySelectorAll(".scripted").forEach((each) => (each.hidden = false));
}

function isTyped(control) {
  return control.matches("textarea, input:not([type=checkbox], [type=hidden], [type=file])");
}

// A form's other parts, whose names begin with a dash, go only with their buttons.
function isField(control, form) {
  return control.form === form && Boolean(control.name) && !control.name.startsWith("-");
}

function valueOf(control) {
  return control.type === "checkbox" && !control.checked ? "" : control.value;
}

// Arrows and Enter move between rows, and a block from a spreadsheet fills as many cells as it has.
function actAsGrid(form, changed) {
  const inputAt = (from, down, across = 0) => {
    const cell = from.closest("td, th");
    const row = cell.closest("tbody")?.rows[cell.parentElement.sectionRowIndex + down];
    return row?.cells[cell.cellIndex + across]?.querySelector("input");
  };
  form.addEventListener("keydown", (event) => {
    const control = event.target;
    if (!control.matches("input") || control.form !== form || event.isComposing) return;
    const down = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    const movesInGrid = down && control.closest(".grid tbody") && (event.key === "Enter" || !control.list);
    const next = movesInGrid && inputAt(control, down);
    if (next || event.key === "Enter") event.preventDefault();
    if (next) {
      next.focus();
      next.select();
    } else if (event.key === "Enter" && control.dataset.enter) {
      byId(control.dataset.enter).click();
    } else if (event.key === "Enter") {
      changed([control]);
    }
  });
  form.addEventListener("paste", (event) => {
    const lines = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "").split(/\r?\n/);
    const block = lines.map((line) => line.split("\t"));
    if (!event.target.closest(".grid tbody") || block.flat().length < 2) return;
    event.preventDefault();
    const targets = block.flatMap((texts, down) => texts.map((text, across) => [inputAt(event.target, down, across), text]));
    if (targets.some(([input]) => !input)) {
      form.dispatchEvent(new CustomEvent("overflow", { detail: { "-corner": event.target.name, "-block": lines.join("\n") } }));
      return;
    }
    targets.forEach(([input, text]) => (input.value = text));
    changed(targets.map(([input]) => input));
  });
}

class Editor {
  constructor(form) {
    this.form = form;
    this.queue = Promise.resolve();
    this.pending = 0;
    this.isCutOff = false;
    this.unsaved = new Set(); // the ids of fields whose last change was refused
    this.markFaults((form.dataset.faulty ?? "").split(" "));
    const changed = (controls) => this.save(controls.filter((each) => isField(each, form)));
    actAsGrid(form, changed);
    form.addEventListener("change", (event) => changed([event.target]));
    form.addEventListener("overflow", (event) => this.pasteBeyond(event.detail));
    form.addEventListener("submit", (event) => this.submit(event));
    document.addEventListener("click", (event) => this.leaveWhenSaved(event));
    document.addEventListener("keydown", (event) => this.shortcut(event));
    addEventListener("beforeunload", (event) => this.holdOn(event));
    if ("waiting" in form.dataset) this.awaitOutlook();
    this.watch();
  }

  get seen() {
    return this.form.elements.seen;
  }

  // Changes go one at a time, since each names the text that the one before it left.
  inTurn(work) {
    this.pending += 1;
    byId("status").textContent = "Saving…";
    this.queue = this.queue.then(work).finally(() => (this.pending -= 1));
    return this.queue;
  }

  save(controls) {
    if (!controls.length) return;
    const fields = Object.fromEntries(controls.map((each) => [each.name, valueOf(each)]));
    // Fields go by position, so none may be changed while their positions may be changing.
    const moves = controls.some((each) => /^ask-|-branch$|^(known|deal_breakers)-/.test(each.name));
    this.send(fields, moves, controls);
  }

  // Among the options that a search found, the rows below are not the ones in view.
  pasteBeyond(block) {
    if (new URLSearchParams(location.search).get("find")) this.complain(DOES_NOT_FIT, false);
    else this.send({ ...block, action: "paste" }, true, []);
  }

  submit(event) {
    if ("submits" in this.form.dataset) {
      if (!this.pending) return;
      event.preventDefault();
      this.queue.then(() => this.form.requestSubmit(event.submitter));
      return;
    }
    event.preventDefault();
    if (event.submitter?.name !== "action") return;
    const parts = [...new FormData(this.form)].filter(([name]) => name.startsWith("-"));
    this.send({ ...Object.fromEntries(parts), action: event.submitter.value }, true, []);
  }

  send(fields, moves, controls) {
    const block = (event) => event.key !== "Tab" && event.preventDefault();
    const events = moves ? ["beforeinput", "click", "keydown", "paste"] : [];
    events.forEach((name) => this.form.addEventListener(name, block, true));
    this.inTurn(async () => {
      const reply = await ask(this.form.getAttribute("action"), { ...fields, seen: this.seen.value });
      await release;
      events.forEach((name) => this.form.removeEventListener(name, block, true));
      if (reply.error) {
        controls.forEach((each) => this.unsaved.add(each.id));
        controls.forEach((each) => each.setAttribute("aria-invalid", "true"));
        this.isCutOff = reply.status === 0;
        this.complain(reply.error, reply.status > 400);
        return;
      }
      controls.forEach((each) => this.unsaved.delete(each.id));
      controls.filter(isTyped).forEach((each) => this.noteSaved(each, fields[each.name]));
      this.seen.value = reply.seen;
      byId("trouble").hidden = !this.unsaved.size;
      this.show(reply, moves);
      byId("status").textContent = this.unsaved.size ? "Not all saved" : "Saved";
    });
  }

  noteSaved(control, text) {
    const typed = control.value;
    control.defaultValue = text;
    if (control.value !== typed) control.value = typed;
  }

  show(reply, moves) {
    if (reply.editor) {
      const hadFocus = this.form.contains(document.activeElement);
      // What is still waiting to be saved must not seem to be lost.
      const typed = [...this.form.elements].filter((each) => !moves && each.id && isTyped(each) && each.value !== each.defaultValue);
      replaceContent(byId("view"), reply.editor, !moves);
      typed.forEach((each) => byId(each.id) && (byId(each.id).value = each.value));
      if (moves) this.unsaved.clear();
      this.form.setAttribute("action", reply.address);
      history.replaceState(null, "", reply.address);
      const focus = byId(reply.focus) ?? (hadFocus && document.activeElement === document.body ? byId("view") : null);
      focus?.focus({ preventScroll: !reply.focus });
      focus?.select?.();
    }
    if (reply.outlook === undefined) return;
    const wasInOutlook = byId("outlook").contains(document.activeElement);
    replaceContent(byId("outlook"), reply.outlook);
    if (wasInOutlook) byId("outlook").focus({ preventScroll: true });
    byId("crumb").textContent = reply.title;
    byId("undo").disabled = !reply.can_undo;
    byId("redo").disabled = !reply.can_redo;
    this.markFaults(reply.faulty);
    if (reply.is_waiting) this.awaitOutlook();
  }

  async awaitOutlook() {
    const seen = this.seen.value;
    const reply = await ask(this.form.dataset.outlook + location.search);
    if (reply.seen === seen && seen === this.seen.value) this.show(reply, false);
  }

  markFaults(ids) {
    this.form.querySelectorAll("[aria-invalid]").forEach((each) => each.removeAttribute("aria-invalid"));
    [...ids, ...this.unsaved].forEach((id) => id && byId(id)?.setAttribute("aria-invalid", "true"));
  }

  complain(text, needsReload) {
    const trouble = byId("trouble");
    trouble.querySelector("span").textContent = text;
    trouble.querySelector("button").hidden = !needsReload;
    trouble.hidden = false;
    byId("status").textContent = "Not saved";
  }

  async watch() {
    await pause(POLL);
    const seen = this.seen.value;
    const reply = document.hidden || this.pending ? {} : await ask(this.form.dataset.digest);
    if (reply.seen && reply.seen !== seen && seen === this.seen.value && !this.pending) {
      this.complain("This decision has been changed in another tab or program. Reload to see it as it is now.", true);
      byId("status").textContent = "";
    } else if (reply.status === 0 && !this.isCutOff) {
      this.isCutOff = true;
      this.complain(STOPPED, false);
    } else if (reply.seen && this.isCutOff) {
      this.resume();
    }
    this.watch();
  }

  resume() {
    this.isCutOff = false;
    byId("trouble").hidden = true;
    byId("status").textContent = "";
    this.save([...this.unsaved].map(byId).filter(Boolean));
  }

  leaveWhenSaved(event) {
    const link = event.target.closest("a[href]");
    if (!link || !this.pending || link.target || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.queue.then(() => this.unsaved.size || location.assign(link.href));
  }

  holdOn(event) {
    const active = document.activeElement;
    const isTyping = active && isField(active, this.form) && isTyped(active) && active.value !== active.defaultValue;
    if (isTyping && !this.unsaved.has(active.id)) this.save([active]);
    if (this.pending) event.preventDefault();
  }

  // While a field has text that is not saved, undo is the field's own.
  shortcut(event) {
    const active = document.activeElement;
    if (!(event.ctrlKey || event.metaKey)) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    if (!byId("undo") || (isTyped(active) && active.value !== active.defaultValue)) return;
    event.preventDefault();
    byId(event.shiftKey || key === "y" ? "redo" : "undo").click();
  }
}

function tryChanges(form) {
  const outcome = byId("outcome");
  const controls = [...form.querySelectorAll("input:not([type=hidden]), select")];
  const before = new Map(controls.map((each) => [each, each.value]));
  let latest = 0;
  const say = (text, manner) => outcome.replaceChildren(Object.assign(document.createElement("p"), { textContent: text, className: manner }));
  const changed = async () => {
    const turn = (latest += 1);
    controls.forEach((each) => each.classList.toggle("tried", each.value !== before.get(each)));
    const tried = controls.filter((each) => each.classList.contains("tried")).map((each) => [each.name, each.value]);
    let reply;
    do {
      if (reply || !outcome.textContent.trim()) say("Working it out…", "note");
      reply = await ask(form.getAttribute("action"), [...tried, ["seen", form.elements.seen.value]]);
    } while (reply.waiting && turn === latest);
    if (turn !== latest) return;
    if (reply.error) say(reply.error, "warning");
    else outcome.innerHTML = reply.outcome;
    outcome.scrollIntoView({ block: "nearest" });
  };
  actAsGrid(form, changed);
  form.addEventListener("change", changed);
  form.addEventListener("overflow", () => say(DOES_NOT_FIT, "warning"));
}

function takeFiles(form) {
  const input = form.elements.file;
  const send = () => {
    if (!input.files.length) return;
    if (input.files[0].size <= Number(form.dataset.most)) {
      form.querySelector("label").textContent = "Opening…";
      form.requestSubmit();
      return;
    }
    const limit = Math.round(form.dataset.most / 2 ** 20);
    Object.assign(byId("refusal"), { hidden: false, textContent: `“${input.files[0].name}” is larger than the limit of ${limit} MB.` });
  };
  input.addEventListener("change", send);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.add("over");
  });
  document.addEventListener("dragleave", () => form.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    form.classList.remove("over");
    if (event.dataTransfer.files.length > 1) {
      Object.assign(byId("refusal"), { hidden: false, textContent: "Drop one file at a time." });
      return;
    }
    input.files = event.dataTransfer.files;
    send();
  });
}

// Resolves once the job is over.
async function followJob(box) {
  for (;;) {
    const reply = await ask(`/jobs/${box.dataset.job}`);
    if (reply.is_over || reply.status === 403) return;
    if (typeof reply.done === "number") box.querySelector("progress").value = reply.done;
    await pause(JOB_POLL);
  }
}

async function keepLive() {
  const live = byId("live");
  const job = live.querySelector("[data-job]");
  await (job ? followJob(job) : pause(POLL));
  const isTyping = [...live.querySelectorAll("input")].some((each) => each.value !== each.defaultValue);
  const reply = document.hidden || isTyping ? {} : await ask(live.dataset.watch);
  if (reply.signature && reply.signature !== live.dataset.signature) {
    const response = await fetch(live.dataset.page).catch(() => null);
    const fresh = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
    if (fresh) {
      replaceContent(live, fresh.innerHTML);
      live.dataset.signature = fresh.dataset.signature;
    }
  } else if (job) {
    await pause(POLL);
  }
  keepLive();
}

async function copy(button) {
  const input = byId(button.dataset.copy);
  input.select();
  const isCopied = await navigator.clipboard.writeText(input.value).then(() => true, () => false);
  button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
  await pause(POLL);
  button.textContent = "Copy";
}

document.querySelectorAll(".scripted").forEach((each) => (each.hidden = false));
document.addEventListener("click", (event) => {
  if (event.target.matches("[data-copy]")) copy(event.target);
  if (event.target.matches("[data-reload]")) location.reload();
});
document.addEventListener("change", (event) => event.target.matches("[data-saves]") && event.target.form.requestSubmit());
document.addEventListener("submit", (event) => {
  if (!event.defaultPrevented && event.target.method === "post") document.body.setAttribute("aria-busy", "true");
});
addEventListener("pageshow", () => document.body.removeAttribute("aria-busy"));
document.querySelector("[data-follow]")?.click();
if (byId("editor")) new Editor(byId("editor"));
if (byId("what-if")) tryChanges(byId("what-if"));
if (byId("upload")) takeFiles(byId("upload"));
if (byId("live")) keepLive();
else if (document.querySelector("[data-job]")) followJob(document.querySelector("[data-job]")).then(() => location.reload());
