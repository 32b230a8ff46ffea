import { Store } from "./store.ts";

/** The heat map's size in cells. */
export const GRID = { columns: 48, rows: 27 };

const MAX_PRESS_COUNT = 200;
const REDRAW_MS = 100;

/** When one key was down. Which key it was is not kept. */
export interface Press {
  downMs: number;
  upMs: number;
}

/**
 * What the panel draws of the visitor's input. It is for show: stillyou has listeners of its own, and none of
 * this is scored or sent.
 */
export class Activity {
  /** The latest presses, in the order of their release. */
  readonly presses = new Store<Press[]>([]);
  /** How often the mouse passed through each cell of the window, row by row. */
  readonly heat = new Store(new Float32Array(GRID.columns * GRID.rows));
  /** The time of the latest input. */
  latestMs = 0;

  readonly #downMsByCode = new Map<string, number>();
  readonly #heat = this.heat.get().slice();
  #releasedPresses: Press[] = [];
  #hasMoved = false;

  constructor() {
    addEventListener("keydown", (event) => this.#handleKey(event), { passive: true });
    addEventListener("keyup", (event) => this.#handleKey(event), { passive: true });
    addEventListener("pointermove", (event) => this.#handleMove(event), { passive: true });
    addEventListener("blur", () => this.#downMsByCode.clear());
    setInterval(() => this.#publish(), REDRAW_MS);
  }

  #handleKey({ type, code, repeat, target, timeStamp }: KeyboardEvent): void {
    if (!code || repeat || (target instanceof HTMLInputElement && target.type === "password")) return;
    this.latestMs = timeStamp;
    const downMs = this.#downMsByCode.get(code);
    if (type === "keydown") this.#downMsByCode.set(code, timeStamp);
    else if (downMs !== undefined) {
      this.#downMsByCode.delete(code);
      this.#releasedPresses.push({ downMs, upMs: timeStamp });
    }
  }

  #handleMove({ pointerType, clientX, clientY, timeStamp }: PointerEvent): void {
    const column = Math.floor((clientX / innerWidth) * GRID.columns);
    const cellIndex = Math.floor((clientY / innerHeight) * GRID.rows) * GRID.columns + column;
    const visitCount = this.#heat[cellIndex];
    if (pointerType !== "mouse" || visitCount === undefined) return;
    this.latestMs = timeStamp;
    this.#heat[cellIndex] = visitCount + 1;
    this.#hasMoved = true;
  }

  #publish(): void {
    if (this.#hasMoved) this.heat.set(this.#heat.slice());
    if (this.#releasedPresses.length)
      this.presses.set([...this.presses.get(), ...this.#releasedPresses].slice(-MAX_PRESS_COUNT));
    this.#hasMoved = false;
    this.#releasedPresses = [];
  }
}
