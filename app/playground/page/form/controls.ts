import type { Role } from "../../../../core/parts/part.ts";
import { choicesOf } from "../../../cli/flags/parts.ts";
import { html, showOptions } from "../../../dashboard/page/dom.ts";
import type { Choice, Field } from "../../settings/field.ts";

/** Edits one flag's text. */
export interface Control {
  /** What the label and the error belong to. */
  readonly input: HTMLElement;
  readonly more?: HTMLElement;
  /** @param usual Gives what holds when the field, or an option of its part, is left empty. */
  show(value: string, usual: (option?: string) => string | undefined): void;
}

type Changed = (value: string) => void;

export function controlFor(field: Field, changed: Changed): Control {
  const { choices, role, flag } = field;
  if (flag.negated) return checkbox(changed);
  if (!choices) return textBox(changed, flag.placeholder === "<n>" || flag.placeholder === "<p>");
  if (field.several) return checkboxes(choices, changed);
  return role ? partMenu(role, choices, changed) : menu(choices, changed, flag.required);
}

/** Never `type="number"`, which would hide from the library what was typed. */
function textBox(changed: Changed, isNumber: boolean): Control {
  const input = html("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  if (isNumber) input.inputMode = "decimal";
  input.addEventListener("input", () => changed(input.value));
  return {
    input,
    show(value, usual) {
      if (input.value.trim() !== value.trim()) input.value = value;
      input.placeholder = usual() ?? "";
    },
  };
}

function checkbox(changed: Changed): Control {
  const input = html("input", { type: "checkbox" });
  input.addEventListener("change", () => changed(input.checked ? "no" : ""));
  return { input, show: (value) => (input.checked = value !== "") };
}

function checkboxes(choices: readonly Choice[], changed: Changed): Control {
  const boxes = choices.map(({ value }) => html("input", { type: "checkbox", value }));
  const labels = boxes.map((box, index) => html("label", {}, box, choices[index].label));
  const input = html("div", { class: "chips", role: "group" }, ...labels);
  // An empty text would mean the default, and not none.
  input.addEventListener("change", () => changed(boxes.flatMap((box) => (box.checked ? box.value : [])).join() || ","));
  return {
    input,
    show(value, usual) {
      const picked = new Set((value || usual())?.split(","));
      for (const box of boxes) box.checked = picked.has(box.value);
    },
  };
}

function menu(choices: readonly Choice[], changed: Changed, isRequired = false): Control {
  const input = html("select");
  input.addEventListener("change", () => changed(input.value));
  return {
    input,
    show(value, usual) {
      const shown = choices.find((choice) => choice.value === usual())?.label ?? usual();
      const options = choices.map((choice) => [choice.value, choice.label]);
      if (!isRequired) options.unshift(["", shown && !value ? `(${shown})` : "(default)"]);
      // A link may hold what the menu does not offer, and a drawn topology is a list of links.
      if (!options.some(([known]) => known === value)) options.push([value, /^\d+:/.test(value) ? "as drawn" : value]);
      showOptions(input, options, value);
      input.classList.toggle("unset", !value);
    },
  };
}

/** A menu of parts, and a field for each option in the chosen one's schema. Its text is `name:option=value,…`. */
function partMenu(role: Role, choices: readonly Choice[], changed: Changed): Control {
  const factories = new Map(Object.entries(choicesOf(role)));
  const names = menu(choices, changed);
  const more = html("div", { class: "options" });
  const controls = new Map<string, Control>();
  let part = "";
  let given = new Map<string, string>();

  function setOption(option: string, value: string): void {
    given.set(option, value.trim());
    const set = [...given].filter(([, text]) => text).map((entry) => entry.join("="));
    changed(set.length > 0 ? `${part}:${set}` : part);
  }

  function build(): void {
    controls.clear();
    more.replaceChildren();
    for (const [option, schema] of Object.entries(factories.get(part)?.jsonSchema().properties ?? {})) {
      const { type, role: inner } = Object(schema);
      if (!inner && type !== "number" && type !== "integer") continue;
      const inners = Object.values(inner ? choicesOf(inner) : {});
      const onChange: Changed = (value) => setOption(option, value);
      const offered = inners.map(({ shortName }) => ({ value: shortName, label: shortName }));
      const control = inner ? menu(offered, onChange) : textBox(onChange, true);
      controls.set(option, control);
      more.append(html("label", {}, option.replace(/[A-Z]/g, " $&").toLowerCase(), control.input));
    }
  }

  return {
    input: names.input,
    more,
    show(value, usualOf) {
      // A decimal comma stays with its option, so that the field keeps what was typed.
      const [first, ...options] = value.split(/[:,](?=[a-z]+=)/i);
      const name = factories.has(first) ? first : value;
      names.show(name, usualOf);
      given = new Map(options.map((option) => option.split("=") as [string, string]));
      if (name !== part) {
        part = name;
        build();
      }
      for (const [option, control] of controls) control.show(given.get(option) ?? "", () => usualOf(option));
    },
  };
}
