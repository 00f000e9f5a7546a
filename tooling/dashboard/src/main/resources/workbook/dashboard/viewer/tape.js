// The events that the page holds, and a cursor that moves through them. What is shown is always the fold of the events
// before the cursor, so going back is folding again from the nearest checkpoint.
import { remember } from "viewer/shapes.js";

const CHECKPOINT = 1_000;
const MOST_ROWS = 120_000;
const NEWS = 20;
const MARKS = 40;

export class Tape {
  rows = [];
  cursor = 0;
  #view;
  #checkpoints;
  #tip;

  constructor(view) {
    this.#view = view;
    this.#tip = { scene: view.start(), news: [], faults: [], since: 0 };
    this.#checkpoints = [structuredClone(this.#tip)];
    this.state = structuredClone(this.#tip);
  }

  /** The last event before the cursor. */
  get current() {
    return this.rows[this.cursor - 1];
  }

  /** The time of the last event that has been let go, before which the cursor cannot move. */
  get earliest() {
    return this.#checkpoints[0].since;
  }

  /** When the latest faults began. */
  get faults() {
    return this.#tip.faults.filter(nanos => nanos >= this.earliest);
  }

  /** Takes rows as the server sends them. The oldest go when there are too many, so memory stays level. */
  append(rows) {
    for (const { event, ...more } of rows) {
      const row = { details: {}, ...event, ...more };
      row.headline = row.key && (this.#view.headline ? this.#view.headline(row) : row.line);
      row.key = Boolean(row.headline);
      this.rows.push(row);
      this.#fold(this.#tip, row);
      if (this.rows.length % CHECKPOINT === 0) this.#checkpoints.push(structuredClone(this.#tip));
    }
    while (this.rows.length >= MOST_ROWS + CHECKPOINT) {
      this.moveTo(Math.max(this.cursor, CHECKPOINT + 1));
      this.rows.splice(0, CHECKPOINT);
      this.#checkpoints.shift();
      this.cursor -= CHECKPOINT;
    }
  }

  moveTo(index) {
    if (index < this.cursor || index - this.cursor > CHECKPOINT) {
      const nearest = Math.floor(index / CHECKPOINT);
      this.state = structuredClone(this.#checkpoints[nearest]);
      this.cursor = nearest * CHECKPOINT;
    }
    while (this.cursor < index) this.#fold(this.state, this.rows[this.cursor++]);
  }

  /** Forgets the events after the cursor. */
  cut() {
    this.rows.length = this.cursor;
    this.#checkpoints.length = Math.floor(this.cursor / CHECKPOINT) + 1;
    this.#tip = structuredClone(this.state);
  }

  /** How many events have at most this step, or this time. */
  countUpTo(field, value) {
    let low = 0, high = this.rows.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle][field] <= value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #fold(state, row) {
    this.#view.apply(state.scene, row);
    state.since = row.nanos;
    if (row.key) remember(state.news, { nanos: row.nanos, line: row.headline, fault: row.kind === "FAULT" }, NEWS);
    if (row.kind === "FAULT") remember(state.faults, row.nanos, MARKS);
  }
}
