// The types of what the typed modules import from the page's other modules, which tsc does not check.

declare module "viewer/dom.js" {
  import type { Drawable } from "viewer/shapes.js";

  export function h(tag: string, props?: Record<string, unknown>, ...children: Drawable[]): Drawable;
}

declare module "viewer/shapes.js" {
  export type Bounds = { x: number; y: number; width: number; height: number };
  export type Drawable = { tag: string } | string | false | Drawable[];

  export function arrow(points: [number, number][], style: string, size?: number): Drawable;
  export function box(bounds: Bounds, style: string, cornerRadius?: number): Drawable;
  export function clip(text: string, maxWidth: number, fontSize: number): string;
  export function text(x: number, y: number, text: string, fontSize?: number, style?: string): Drawable;
}
