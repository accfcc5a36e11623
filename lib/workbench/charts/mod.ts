// Every chart. This loads Plot and a DOM, so it is only ever imported on demand.
export { length, position } from "./bias.ts";
export { passK, stability } from "./consistency.ts";
export { expense } from "./expense.ts";
export { floor } from "./floor.ts";
export { gateCharts } from "./gate.ts";
export { grid } from "./grid.ts";
export { gains, holdout } from "./holdout.ts";
export { agreement, confusion, corrected } from "./judge.ts";
export { power } from "./power.ts";
export { slices } from "./slices.ts";
export { transitions } from "./transitions.ts";
export { trends } from "./trends.ts";
