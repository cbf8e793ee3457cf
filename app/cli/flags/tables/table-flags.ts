import { flagGroup, type Given, text, texts } from "../flag.ts";

export const fileFlags = flagGroup({
  flags: {
    encoding: { ...text("<name>"), help: "of a table that is not UTF-8, such as windows-1252 or utf-16" },
    header: { negated: true, help: "every row is data, and the columns are x1, x2 and so on" },
    sheet: { ...text("<name>"), help: "of a workbook", default: "the first with data" },
  },
});

export const columnFlags = flagGroup({
  flags: {
    target: { ...text("<column>"), help: "the column to predict" },
    columns: { ...texts("<list>"), help: "predict it from only these columns" },
    ignore: { ...texts("<list>"), help: "leave these columns out" },
  },
});

export type FileFlags = Given<typeof fileFlags>;
export type TableFlags = FileFlags & Given<typeof columnFlags> & { readonly weights?: string };
