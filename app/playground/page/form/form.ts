import { html, setText } from "../../../dashboard/page/dom.ts";
import type { Field, Refusal, Section, Settings } from "../../settings/field.ts";
import { controlFor } from "./controls.ts";

export interface FormState {
  readonly settings: Settings;
  /** What the empty fields stand for. */
  readonly usual: Settings;
  readonly refusal?: Refusal;
  /** The fields to mark, as those in which two experiments differ. */
  readonly marked?: readonly string[];
}

export interface Form {
  readonly sections: readonly HTMLElement[];
  rowOf(name: string): HTMLElement;
  show(state: FormState): void;
}

export const sentence = (text: string): string => text.replace(/^[a-z](?=[a-z' ]* )/, (first) => first.toUpperCase());

/** @param id Sets its elements' ids apart from another form's. */
export function createForm(id: string, sections: readonly Section[], changed: (change: Settings) => void): Form {
  const fields = sections.flatMap((section) => section.fields);
  const rows = new Map(fields.map((field) => [field.name, createRow(`${id}-${field.name}`, field, changed)]));
  const rowOf = (name: string): HTMLElement => rows.get(name)?.element as HTMLElement;
  return {
    sections: sections.map(({ title, folded, fields }) => {
      const grid = html("div", { class: "fields" }, ...fields.map(({ name }) => rowOf(name)));
      return html("details", folded ? {} : { open: "" }, html("summary", {}, title), grid);
    }),
    rowOf,
    show(state) {
      for (const row of rows.values()) row.show(state);
    },
  };
}

function createRow(id: string, field: Field, changed: (change: Settings) => void) {
  const { name, label, flag, choices, brief, applies } = field;
  const { input, more = "", show } = controlFor(field, (value) => changed({ [name]: value }));
  const note = html("p", { class: "hint", id: `${id}-note` });
  const error = html("p", { class: "error", id: `${id}-error`, role: "alert" });
  const caption = html("label", { for: id, id: `${id}-label` }, label);
  const kind = flag.negated ? "switch" : choices && !brief ? "wide" : "narrow";
  const element = html(
    "div",
    { class: "field", "data-kind": kind, "data-name": name },
    caption,
    input,
    note,
    more,
    error,
  );
  // The help of a flag with choices leads up to their list.
  const help = brief || /\b(of|=\w+)$/.test(flag.help) ? "" : flag.help;
  let wasSet = false;
  input.id = id;
  input.setAttribute("aria-labelledby", caption.id);
  input.setAttribute("aria-describedby", `${error.id} ${note.id}`);
  return {
    element,
    show({ settings, usual, refusal, marked }: FormState): void {
      const value = settings[name] ?? "";
      const isRefused = refusal?.field === name;
      element.hidden = applies?.({ ...settings, model: settings.model || usual.model }) === false;
      element.classList.toggle("marked", marked?.includes(name) === true);
      show(value, (option) => usual[option ? `${name}.${option}` : name]);
      const chosen = choices?.find((choice) => choice.value === (value.split(":")[0] || usual[name]));
      setText(note, sentence(chosen?.description ?? help));
      setText(error, isRefused ? sentence(refusal.message) : "");
      input.setAttribute("aria-invalid", String(isRefused));
      // What a link or an example sets must not lie hidden in a folded section.
      if (isRefused || (value && !wasSet)) element.closest("details")?.setAttribute("open", "");
      wasSet = value !== "";
    },
  };
}

/** Takes the keyboard to the field that was refused. */
export function focusRefused(form: HTMLElement): void {
  const refused = form.querySelector<HTMLElement>('[aria-invalid="true"]');
  (refused?.querySelector("input") ?? refused)?.focus();
}
