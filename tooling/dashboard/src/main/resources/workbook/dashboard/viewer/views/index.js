// A view folds a trace into a state, and draws that state. It has:
//   start()                 the state before any event; plain data, since the tape copies it
//   apply(state, row)       changes the state by one event
//   draw(state, context)    the shapes on the stage
// and may have:
//   headline(row)           a key event's words in the news, or false to pass over it
//   panels(state, context)  what stands at the side, above the news
//   tools(state, context)   its own part of the row of controls
//   members(state)          what a control can be aimed at
//   speed                   the speed to start at
import { actors } from "viewer/views/actors.js";
import { cluster } from "viewer/views/cluster.js";
import { lanes } from "viewer/views/lanes.js";
import { machines } from "viewer/views/machines.js";
import { timelines } from "viewer/views/timelines.js";

const VIEWS = new Map(Object.entries({ actors, cluster, lanes, machines, timelines }));

export const viewNamed = name => VIEWS.get(name) ?? lanes;
