import { InputError } from "../../../core/input-error.ts";
import { descriptionOf } from "../../../core/parts/part.ts";
import type { Selection } from "../../../core/selection/selection.ts";
import * as parts from "../../../parts.ts";
import type { ExperimentFlags } from "../usage/experiment.ts";
import { choose, given, refuseFlags } from "./choices.ts";

/** The library checks the options, as it would any caller's. */
type Method = (options: never) => Selection;

/** These hold tournaments of the preset's size. */
const BY_TOURNAMENT: Readonly<Record<string, Method>> = {
  tournament: parts.tournament,
  "double-tournament": parts.doubleTournament,
  "lexicographic-parsimony": parts.lexicographicParsimony,
  sharing: parts.fitnessSharing,
  "implicit-sharing": parts.implicitSharing,
  "negative-correlation": parts.negativeCorrelation,
  "root-quartic": parts.rootQuartic,
  "case-weighting": parts.caseWeighting,
  "incest-prevention": parts.incestPrevention,
};
const METHODS: Readonly<Record<string, Method>> = {
  ...BY_TOURNAMENT,
  fittest: parts.fittest,
  lexicase: parts.lexicase,
  "epsilon-lexicase": parts.epsilonLexicase,
  nsga2: parts.nsga2,
  pygmies: parts.pygmies,
  focus: parts.focus,
  crowding: parts.crowding,
};
const DISTANCES = {
  overlap: parts.overlapDistance,
  "depth-weighted": parts.depthWeightedDistance,
  "ekart-nemeth": parts.ekartNemethDistance,
};

/** @param usual The preset's tournament. */
export function selectionFrom(flags: ExperimentFlags, usual: Selection): Selection | undefined {
  const sized = given(flags.tournament, (size) => parts.tournament({ size }));
  if (flags.selection === undefined) return sized;
  const [name, ...settings] = flags.selection.split(/[:,]/);
  const method = choose("selection", name, METHODS);
  const hasTournaments = Object.values(BY_TOURNAMENT).includes(method) || (method === parts.nsga2 && sized);
  if (!hasTournaments) refuseFlags(flags, ["tournament"], `is not for ${name}, which holds no tournaments`);
  const size = hasTournaments ? (descriptionOf(sized ?? usual)?.options as object) : {};
  const selection = method({ ...size, ...Object.fromEntries(settings.map(optionIn)) } as never);
  if (selection.survival) refuseFlags(flags, ["elite"], `is not for ${name}, which decides itself who survives`);
  return selection;
}

function optionIn(setting: string): [string, unknown] {
  const [, option, value] = /^\s*(\w+)\s*=\s*(\S+)\s*$/.exec(setting) ?? [];
  if (option === undefined) {
    throw new InputError(`--selection has "${setting}", but an option is written name=value, as in sharing:radius=2`);
  }
  const name = option.toLowerCase();
  if (name === "distance") return [name, choose("distance", value, DISTANCES)()];
  return [name, Number.isNaN(Number(value)) ? value : Number(value)];
}
