// The three CodeMirror views.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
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
import { EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** The pixels that stay in view round a line that is scrolled to. */
const MARGIN = 60;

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

const moved = ({ from, to }, changes) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) });

/** A field that holds `{ from, to }` places, and moves them as the text is edited. */
function placesField() {
  const set = StateEffect.define();
  const field = StateField.define({
    create: () => [],
    update(places, { effects, changes }) {
      const move = (place) => moved(place, changes);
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
  #edits;

  constructor(parent, { onEdit, onMove }) {
    const listener = EditorView.updateListener.of((update) => {
      this.#edits &&= this.#edits.composeDesc(update.changes.desc);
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
      extensions: [
        common("Rust source"),
        rust(),
        lineNumbers(),
        EditorView.lineWrapping,
        editing,
        fields,
        highlight,
        listener,
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  replace(text, { canBeUndone }) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      annotations: canBeUndone ? isolateHistory.of("full") : Transaction.addToHistory.of(false),
    });
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Gives the text, and a function that tells where a place in it has moved since, until the next call. */
  snapshot() {
    this.#edits = this.#view.state.changes().desc;
    return { text: this.text, now: (place) => moved(place, this.#edits) };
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

  /** Unless it takes the focus, only the editor scrolls: on a phone the page would leave the diagram. */
  moveTo(offset, { takesFocus = false } = {}) {
    const [view, anchor] = [this.#view, Math.min(offset, this.#view.state.doc.length)];
    if (takesFocus) {
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: MARGIN }) });
      view.focus();
    } else {
      view.dispatch({ selection: { anchor } });
      const [{ top, bottom }, { scrollTop, clientHeight }] = [view.lineBlockAt(anchor), view.scrollDOM];
      view.scrollDOM.scrollTop = Math.min(top - MARGIN, Math.max(scrollTop, bottom + MARGIN - clientHeight));
    }
  }

  underline(problems) {
    const diagnostics = problems.map(({ place, message }) => ({ ...place, message, severity: "error" }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
