import { drawSeed } from "../../../actors/experiment/plan.ts";
import { InputError } from "../../../core/input-error.ts";
import PLANETS from "../../../examples/planets.csv" with { type: "text" };
import { checkedFitOptions } from "../../../fit/options.ts";
import { text } from "../../cli/flags/flag.ts";
import { html, setText } from "../../dashboard/page/dom.ts";
import type { TablePreview } from "../engine/jobs.ts";
import { type Field, type Refusal, refusalOf, type Section, type Settings } from "../settings/field.ts";
import { FILE_FIELDS, FIT_GROUPS, fitOptionsOf, SEARCH_FIELDS, usualFitValues } from "../settings/fit-settings.ts";
import { startJob } from "./engine.ts";
import { createForm, type Form, focusRefused, sentence } from "./form/form.ts";
import { previewCard, showFit } from "./results/fit-results.ts";
import { reveal } from "./results/watch.ts";

/** The form for `fit`, and its results. Nothing of a table goes into the address. */
export function createFitView(byId: (id: string) => HTMLElement): { take(file: File): void } {
  const results = byId("fit-results");
  const welcome = [...results.children];
  const picker = byId("file") as HTMLInputElement;
  const fileForm = createForm("fit", [{ title: "How to read the file", folded: true, fields: FILE_FIELDS }], reread);
  const usual = usualFitValues();
  let form: Form | undefined;
  let file: File | undefined;
  let table: TablePreview | undefined;
  // Columns go by their places, since a name may hold a comma.
  let settings: Settings = {};
  let endJob = (): void => {};

  function searchRefusal(): Refusal | undefined {
    try {
      checkedFitOptions(fitOptionsOf(settings));
      return undefined;
    } catch (error) {
      if (error instanceof InputError) return refusalOf(error, SEARCH_FIELDS, FIT_GROUPS);
      throw error;
    }
  }

  function show(refusal = searchRefusal()): void {
    for (const shown of [form, fileForm]) shown?.show({ settings, usual, refusal });
    for (const box of form?.rowOf("inputs").querySelectorAll("input") ?? [])
      (box.parentElement as HTMLElement).hidden = box.value === settings.target;
    byId("fit-actions").hidden = !table;
    setText(byId("fit-error"), refusal && !refusal.field ? sentence(refusal.message) : "");
  }

  function change(changes: Settings): void {
    settings = { ...settings, ...changes };
    if (results.querySelector(".dashboard")) setText(byId("fit-note"), "The results are those of earlier settings.");
    show();
  }

  function replaceJob(end: () => void): void {
    endJob();
    endJob = end;
    setText(byId("fit-note"), "");
  }

  async function reread(changes: Settings): Promise<void> {
    if (!file) return;
    [settings, table, form] = [{ ...settings, ...changes }, undefined, undefined];
    const job = startJob({ type: "read", file, settings });
    replaceJob(job.end);
    setText(byId("file-name"), file.name);
    setText(byId("file-error"), "");
    byId("fit-fields").replaceChildren();
    byId("file-fields").hidden = false;
    results.replaceChildren(html("p", { class: "hint", role: "status" }, "Reading the table…"));
    show();
    const reply = await job.reply;
    job.end();
    if ("refusal" in reply) {
      setText(byId("file-error"), reply.refusal.message);
      fileForm.sections[0].setAttribute("open", "");
      results.replaceChildren(...welcome);
      return;
    }
    table = reply.answer;
    const target = Math.max(
      0,
      table.columns.findLastIndex(({ isNumeric }) => isNumeric),
    );
    settings = { ...settings, target: String(target), inputs: String([...table.columns.keys()]) };
    form = createForm("fit", sectionsFor(table), change);
    byId("fit-fields").append(...form.sections);
    results.replaceChildren(previewCard(file.name, table));
    show();
  }

  function take(dropped: File): void {
    file = dropped;
    void reread(Object.fromEntries(FILE_FIELDS.map(({ name }) => [name, ""])));
  }

  function refuse(refusal: Refusal): void {
    show(refusal);
    focusRefused(byId("fit-form"));
  }

  function start(): void {
    if (!file || !table) return;
    const refusal = searchRefusal();
    if (refusal) {
      refuse(refusal);
      return;
    }
    change({ seed: settings.seed?.trim() || String(drawSeed()) });
    const kept = new Set([settings.target, ...String(settings.inputs).split(",")]);
    const ignore = table.columns.flatMap(({ name }, place) => (kept.has(String(place)) ? [] : name));
    const preview = previewCard(file.name, table);
    const request = { file, settings, target: table.columns[Number(settings.target)].name, ignore };
    replaceJob(
      showFit(results, request, (refused) => {
        results.replaceChildren(preview);
        refuse(refused);
      }),
    );
    reveal(results);
  }

  byId("file-fields").append(...fileForm.sections);
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) take(picker.files[0]);
    // So that the same file can be picked again once it is mended.
    picker.value = "";
  });
  byId("sample").addEventListener("click", () => take(new File([PLANETS], "planets.csv")));
  byId("fit-form").addEventListener("submit", (event) => {
    event.preventDefault();
    start();
  });
  return { take };
}

function sectionsFor({ columns }: TablePreview): Section[] {
  const choices = columns.map(({ name }, place) => ({ value: String(place), label: name }));
  const flag = { ...text("<column>"), required: true };
  const fields: Field[] = [
    { name: "target", label: "Predict", flag: { ...flag, help: "the column that the formula gives" }, choices },
    {
      name: "inputs",
      label: "From",
      flag: { ...flag, help: "columns of no use, such as names, are set aside" },
      choices,
      several: true,
    },
  ];
  return [
    { title: "The columns", fields },
    { title: "The search", fields: SEARCH_FIELDS },
  ];
}
