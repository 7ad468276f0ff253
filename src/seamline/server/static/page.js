// The live page. The server draws every mark and finding; this script only asks and places them.

import { Editor } from "./editor.js";
import { post } from "./server.js";

const PAUSE_BEFORE_MOVES = 400;

const byId = (id) => document.getElementById(id);
const editor = new Editor(byId("editor"), byId("marks"));
const results = byId("results");
const welcome = [...results.childNodes];

let timer;
let checking = false;
let completing = new AbortController();
let checkedText = "";
let fileName = null;
let typed = false;
let sentenceToShow = null;

function changed() {
  editor.follow();
  completing.abort();
  clearTimeout(timer);
  const empty = !editor.text.trim();
  byId("undo").disabled = !editor.canUndo;
  byId("save").disabled = empty;
  byId("starters").hidden = editor.text !== "";
  results.setAttribute("aria-busy", !empty);
  for (const button of results.querySelectorAll("[data-move]")) button.disabled = true;
  if (empty) {
    editor.mark([editor.text]);
    results.replaceChildren(...welcome);
    byId("summary").textContent = "";
    byId("problem").hidden = true;
  } else {
    check();
  }
}

// One check at a time: however fast the typing, the server has at most one stale text.
async function check() {
  if (checking) return;
  checking = true;
  const text = editor.text;
  try {
    const answer = await post("page/check", { text });
    if (text === editor.text && show(answer.html)) {
      timer = setTimeout(complete, PAUSE_BEFORE_MOVES, text);
    }
  } catch (error) {
    if (text === editor.text) complain(error.message, changed);
  } finally {
    checking = false;
  }
  if (text !== editor.text) changed();
}

async function complete(text) {
  completing.abort();
  const { signal } = (completing = new AbortController());
  const draft = { text, complete: true, per: byId("part")?.value };
  try {
    const answer = await post("page/check", draft, signal);
    if (text === editor.text) show(answer.html);
  } catch (error) {
    if (!signal.aborted) complain(error.message, changed);
  }
}

/** Place the server's drawing. Returns whether moves or a prediction are still to come. */
function show(html) {
  const drawing = document.createElement("template");
  drawing.innerHTML = html;
  const [marks, cards, summary] = drawing.content.children;
  const focused = results.contains(document.activeElement) && document.activeElement.id;
  editor.mark(marks.childNodes);
  editor.input.lang = editor.copy.lang = marks.lang;
  checkedText = editor.text;
  results.replaceChildren(...cards.childNodes);
  results.setAttribute("aria-busy", false);
  if (focused) (byId(focused) ?? results).focus({ preventScroll: true });
  if (byId("summary").textContent !== summary.textContent) {
    byId("summary").textContent = summary.textContent;
  }
  if (!byId("retry").hidden) byId("problem").hidden = true;
  if (sentenceToShow !== null) reveal(byId(`sentence-${sentenceToShow}`));
  sentenceToShow = null;
  pointAtCaret();
  return results.querySelector(".pending") !== null;
}

function complain(message, retry = null) {
  byId("reason").textContent = `${message} Your text is unchanged.`;
  byId("retry").hidden = !retry;
  byId("retry").onclick = retry;
  byId("problem").hidden = false;
}

function replaceText(text, action, sentence = null) {
  editor.replace(text, { fileName, sentence });
  byId("problem").hidden = true;
  byId("announcement").textContent = `${action} You can undo that.`;
  changed();
}

function undo() {
  ({ fileName, sentence: sentenceToShow } = editor.undo());
  byId("announcement").textContent = "Undone.";
  changed();
  if (!editor.canUndo && document.activeElement !== editor.input) {
    results.focus({ preventScroll: true });
  }
}

async function applyMove(move) {
  const text = checkedText;
  try {
    const answer = await post("page/move", { text, ...move });
    if (text !== editor.text) return;
    replaceText(answer.text, move.to === null ? "Removed." : "Moved.", move.sentence);
    sentenceToShow = move.to;
    typed = true;
    byId("undo").focus({ preventScroll: true });
  } catch (error) {
    complain(error.message);
  }
}

async function openFiles(files) {
  if (files.length > 1) {
    return complain("Open one file at a time. For a folder, run: seamline check FOLDER.");
  }
  const [file] = files;
  const limit = Number(byId("file").dataset.limit);
  try {
    if (file.size > limit) throw new Error(`It is over ${Math.round(limit / 1e6)} MB.`);
    const answer = await post(`page/file?name=${encodeURIComponent(file.name)}`, file);
    replaceText(answer.text, `Opened ${file.name}.`);
    fileName = file.name;
  } catch (error) {
    complain(`${file.name} was not opened. ${error.message}`);
  }
}

async function openExample() {
  try {
    const response = await fetch("static/example.txt");
    replaceText((await response.text()).trim(), "Opened the example.");
    fileName = null;
    results.focus({ preventScroll: true });
  } catch {
    complain("The server does not answer.");
  }
}

async function saveReport() {
  try {
    const answer = await post("page/report", { text: editor.text, name: fileName });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([answer.html], { type: "text/html" }));
    link.download = `${fileName?.replace(/\.[^.]*$/, "") ?? "seamline"}-report.html`;
    link.click();
    setTimeout(URL.revokeObjectURL, 60_000, link.href);
  } catch (error) {
    complain(error.message);
  }
}

function reveal(sentence) {
  if (!sentence) return;
  sentence.scrollIntoView({ block: "nearest" });
  const wash = getComputedStyle(sentence).getPropertyValue("--flash");
  sentence.animate({ backgroundColor: [wash, wash, "transparent"] }, 1600);
}

/** Tie a finding to its sentence, and to the place where its move would put it. */
function pointAt(finding) {
  for (const element of document.querySelectorAll(".current, .lands-before, .lands-after")) {
    element.classList.remove("current", "lands-before", "lands-after");
  }
  if (!finding) return;
  finding.classList.add("current");
  for (const mark of editor.copy.querySelectorAll(`[aria-details="${finding.id}"]`)) {
    mark.classList.add("current");
  }
  const move = JSON.parse(finding.querySelector("[data-move]")?.dataset.move ?? "{}");
  const side = move.to > move.sentence ? "lands-after" : "lands-before";
  byId(`sentence-${move.to}`)?.classList.add(side);
}

function pointAtCaret() {
  if (document.activeElement !== editor.input) return;
  const finding = byId(editor.elementAtCaret?.closest("mark")?.getAttribute("aria-details"));
  pointAt(finding);
  if (finding && results.scrollHeight > results.clientHeight) {
    const [card, panel] = [finding.getBoundingClientRect(), results.getBoundingClientRect()];
    if (card.top < panel.top || card.bottom > panel.bottom) results.scrollTop += card.top - panel.top;
  }
}

editor.input.addEventListener("input", () => {
  typed = true;
  changed();
});
editor.input.addEventListener("click", pointAtCaret);
editor.input.addEventListener("keyup", pointAtCaret);
results.addEventListener("focusin", (event) => pointAt(event.target.closest(".finding")));
results.addEventListener("pointerover", (event) => pointAt(event.target.closest(".finding")));
results.addEventListener("click", (event) => {
  const { move } = event.target.dataset;
  if (move) applyMove(JSON.parse(move));
  if (!event.target.hash) return;
  event.preventDefault();
  const sentence = byId(event.target.hash.slice(1));
  if (sentence) editor.goTo(sentence);
  reveal(sentence);
});
byId("undo").addEventListener("click", undo);
byId("save").addEventListener("click", saveReport);
byId("example").addEventListener("click", openExample);
byId("open").addEventListener("click", () => byId("file").click());
byId("dismiss").addEventListener("click", () => (byId("problem").hidden = true));
byId("part")?.addEventListener("change", changed);
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFiles([...target.files]);
  target.value = "";
});
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key === "z";
  if (!isUndo || !editor.canUndo) return;
  event.preventDefault();
  undo();
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) openFiles(event.dataTransfer.files);
  });
}
// The page stores nothing, so leaving it is the one way to lose a draft.
addEventListener("beforeunload", (event) => {
  if (typed && editor.text.trim()) event.preventDefault();
});

changed();
