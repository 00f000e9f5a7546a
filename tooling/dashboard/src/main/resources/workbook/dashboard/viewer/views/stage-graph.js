// Draws a job's stages as a graph: one node per stage with a tile per task, and one edge per shuffle.
import { h } from "viewer/dom.js";
import { arrow, box, clip, text } from "viewer/shapes.js";

/** @import { Bounds, Drawable } from "viewer/shapes.js" */

/**
 * @typedef {object} Task
 * @property {string} [state] the state of its latest attempt
 * @property {boolean} [outputLost] whether the output of a successful attempt was lost
 */

/**
 * @typedef {object} Stage
 * @property {Task[]} tasks
 * @property {number[]} parents the indexes of the stages whose output it reads; each is less than its own index
 * @property {string} label
 */

const COLUMN_GAP = 34;
const ROW_GAP = 5;
const PADDING = 6;
const LABEL_HEIGHT = 21;
const MAX_NODE_HEIGHT = 56;
const MAX_TILE_PITCH = 34;

/**
 * Adds the edges and labels of a plan event to its `stages`.
 * @param {{ tasks: Task[] }[]} stages
 * @param {string} graph one line per stage: its parents' indexes separated by commas, a tab, and its label
 * @returns {Stage[]}
 */
export function parseStageGraph(stages, graph) {
  const lines = graph.split("\n");
  return stages.map((stage, index) => {
    const [parents = "", label = ""] = (lines[index] ?? "").split("\t");
    const parentIndexes = parents.match(/\d+/g) ?? [];
    return { ...stage, label, parents: parentIndexes.map(Number).filter((parent) => parent < index) };
  });
}

/**
 * @param {Stage[]} stages
 * @param {Bounds} area
 * @param {(task: Task, bounds: Bounds) => Drawable} drawTile
 * @returns {Drawable}
 */
export function drawStageGraph(stages, area, drawTile) {
  const nodes = layOutStages(stages, area);
  const edges = nodes.flatMap(({ stage, bounds }) =>
    nodes.filter((_, index) => stage.parents.includes(index)).map((parent) => drawEdge(parent.bounds, bounds)),
  );
  return h(
    "g",
    { id: "stage-graph" },
    edges,
    nodes.map(({ stage, bounds }) => drawStage(stage, bounds, drawTile)),
  );
}

/**
 * Puts each stage one column to the right of its rightmost parent, and centres each column vertically.
 * @param {Stage[]} stages
 * @param {Bounds} area
 * @returns {{ stage: Stage, bounds: Bounds }[]}
 */
function layOutStages(stages, area) {
  /** @type {number[]} */
  const columns = [];
  for (const { parents } of stages) {
    columns.push(Math.max(-1, ...parents.map((parent) => columns[parent] ?? 0)) + 1);
  }
  const columnPitch = (area.width + COLUMN_GAP) / (Math.max(...columns) + 1);
  return stages.map((stage, index) => {
    const column = columns[index] ?? 0;
    const rowCount = columns.filter((other) => other === column).length;
    const row = columns.slice(0, index).filter((other) => other === column).length;
    const rowPitch = (area.height + ROW_GAP) / rowCount;
    const height = Math.min(MAX_NODE_HEIGHT, rowPitch - ROW_GAP);
    const y = area.y + rowPitch * row + (rowPitch - ROW_GAP - height) / 2;
    return { stage, bounds: { x: area.x + columnPitch * column, y, width: columnPitch - COLUMN_GAP, height } };
  });
}

/**
 * @param {Bounds} parent
 * @param {Bounds} child
 * @returns {Drawable}
 */
function drawEdge(parent, child) {
  const startY = parent.y + parent.height / 2;
  const childCentreY = child.y + child.height / 2;
  // The offset separates the heads of edges from different rows.
  const endY = childCentreY + (Math.sign(startY - childCentreY) * child.height) / 5;
  /** @type {[number, number]} */
  const start = [parent.x + parent.width, startY];
  return h("g", { class: "edge" }, arrow([start, [child.x, endY]], "quiet"));
}

/**
 * @param {Stage} stage
 * @param {Bounds} bounds
 * @param {(task: Task, bounds: Bounds) => Drawable} drawTile
 * @returns {Drawable}
 */
function drawStage({ tasks, label }, bounds, drawTile) {
  const left = bounds.x + PADDING;
  const innerWidth = bounds.width - 2 * PADDING;
  const tilePitch = Math.min(MAX_TILE_PITCH, (innerWidth + 3) / tasks.length);
  const tileRow = { y: bounds.y + LABEL_HEIGHT, width: tilePitch - 3, height: bounds.height - LABEL_HEIGHT - 4 };
  return h(
    "g",
    { class: "stage-node" },
    box(bounds, "card", 6),
    text(left, bounds.y + 11, clip(label, innerWidth, 15), 15, "strong"),
    tasks.map((task, index) => {
      const tileBounds = { ...tileRow, x: left + tilePitch * index };
      return [
        drawTile(task, tileBounds),
        task.outputLost === true && box(tileBounds, "recomputed warn stroke bold", 4),
      ];
    }),
  );
}
