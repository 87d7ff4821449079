// The three CodeMirror views.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { rust } from "@codemirror/lang-rust";
import {
  StreamLanguage,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { csharp } from "@codemirror/legacy-modes/mode/clike";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const common = (label) => [
  syntaxHighlighting(classHighlighter),
  EditorView.contentAttributes.of({ "aria-label": label }),
];

/** A view that only shows text. Gives the function that sets the text. */
export function viewer(parent, language, label) {
  const grammar = language === "rust" ? rust() : StreamLanguage.define(csharp);
  const view = new EditorView({
    parent,
    extensions: [common(label), grammar, EditorState.readOnly.of(true)],
  });
  return (text) => {
    // What stays the same at the start keeps its highlighting, and the view its place.
    const old = view.state.doc.toString();
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    view.dispatch({ changes: { from, to: old.length, insert: text.slice(from) } });
  };
}

/** A field that holds `{ from, to }` places, and moves them as the text is edited. */
function placesField() {
  const set = StateEffect.define();
  const field = StateField.define({
    create: () => [],
    update(places, { effects, changes }) {
      const move = ({ from, to }) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) });
      return effects.find((effect) => effect.is(set))?.value ?? (changes.empty ? places : places.map(move));
    },
  });
  return { set, field };
}

const places = { states: placesField(), coroutines: placesField(), chosen: placesField() };
const mark = Decoration.mark({ class: "chosen-yield" });
const highlight = EditorView.outerDecorations.from(places.chosen.field, (chosen) =>
  Decoration.set(chosen.filter(({ from, to }) => from < to).map(({ from, to }) => mark.range(from, to))),
);

export class Editor {
  #view;

  constructor(parent, { onEdit, onMove }) {
    const listener = EditorView.updateListener.of((update) => {
      if (update.docChanged) onEdit();
      else if (update.selectionSet) onMove();
    });
    // Tab is not bound, so that it leaves the editor.
    const keys = keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]);
    const editing = [
      history(),
      indentUnit.of("    "),
      indentOnInput(),
      closeBrackets(),
      bracketMatching(),
      keys,
    ];
    const fields = Object.values(places).map(({ field }) => field);
    this.#view = new EditorView({
      parent,
      extensions: [common("Rust source"), rust(), lineNumbers(),
        EditorView.lineWrapping, editing, fields, highlight, listener],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Can be undone. */
  set text(text) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  get cursor() {
    return this.#view.state.selection.main.head;
  }

  lineAt(offset) {
    return this.#view.state.doc.lineAt(Math.min(offset, this.#view.state.doc.length)).number;
  }

  /** `kind` is `states` or `coroutines`. */
  setPlaces(kind, list) {
    this.#view.dispatch({ effects: places[kind].set.of(list) });
  }

  placeOf(kind, index) {
    return this.#view.state.field(places[kind].field)[index];
  }

  /** The position in its list of the smallest place that the cursor is in, or -1. */
  indexAtCursor(kind) {
    const list = this.#view.state.field(places[kind].field);
    const around = list.filter(({ from, to }) => from <= this.cursor && this.cursor <= to);
    return list.indexOf(around.sort((a, b) => a.to - a.from - (b.to - b.from))[0]);
  }

  highlight(place) {
    this.#view.dispatch({ effects: places.chosen.set.of(place ? [place] : []) });
  }

  moveTo(offset, { takesFocus = false } = {}) {
    const anchor = Math.min(offset, this.#view.state.doc.length);
    this.#view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }),
    });
    if (takesFocus) this.#view.focus();
  }

  underline(problems) {
    const diagnostics = problems.map(({ place, message }) => ({ ...place, message, severity: "error" }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
