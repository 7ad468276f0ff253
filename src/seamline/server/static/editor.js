// A plain textarea over a copy of its text that carries the marks. The textarea keeps typing,
// selection, spelling and input methods native; the copy is invisible but for its marks.

export class Editor {
  #copied = "";
  #history = [];

  constructor(input, copy) {
    this.input = input;
    this.copy = copy;
  }

  get text() {
    return this.input.value;
  }

  /** Show the server's marks, which must be for the current text. */
  mark(nodes) {
    this.copy.replaceChildren(...nodes);
    this.#copied = this.text;
  }

  /** Repeat the latest edit in the copy, so that marks stay on their words until new ones come. */
  follow() {
    const { start, end, inserted } = difference(this.#copied, this.text);
    const range = document.createRange();
    if (!this.#copied) this.copy.replaceChildren("");
    range.setStart(...this.#point(start));
    range.setEnd(...this.#point(end));
    const [node, offset] = [range.startContainer, range.startOffset];
    range.deleteContents();
    node.insertData(offset, inserted);
    this.#copied = this.text;
  }

  /** Replace the whole text, in a step that `undo` can take back. `note` is kept with the step. */
  replace(text, note) {
    const before = this.text;
    this.input.value = text;
    this.#history.push({ before, after: this.text, note });
  }

  /** False once the writer has typed since the last step: undoing it would lose that typing. */
  get canUndo() {
    return this.#history.at(-1)?.after === this.text;
  }

  /** Take back the last step and return its note. */
  undo() {
    const { before, note } = this.#history.pop();
    this.input.value = before;
    return note;
  }

  /** Put the caret at the start of an element of the copy. */
  goTo(element) {
    const range = document.createRange();
    range.setStart(this.copy, 0);
    range.setEndBefore(element);
    const start = range.toString().length;
    this.input.setSelectionRange(start, start);
    this.input.focus({ preventScroll: true });
  }

  /** The element of the copy that holds the caret. */
  get elementAtCaret() {
    const after = Math.min(this.input.selectionStart + 1, this.#copied.length);
    return this.#copied ? this.#point(after)[0].parentElement : null;
  }

  #point(offset) {
    const walker = document.createTreeWalker(this.copy, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && offset > walker.currentNode.length) {
      offset -= walker.currentNode.length;
    }
    return [walker.currentNode, offset];
  }
}

/** The one splice that turns `before` into `after`, in UTF-16 units. */
function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < shorter - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, inserted: after.slice(start, after.length - kept) };
}
