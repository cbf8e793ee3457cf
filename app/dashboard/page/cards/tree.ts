import { clipped } from "../../../../core/numbers.ts";
import type { Expression } from "../../../../core/program/text/expression.ts";
import { svg } from "../dom.ts";

const CHARACTER = 7.3;
const LONGEST_LABEL = 24;
const [PADDING, GAP, BOX, LEVEL] = [10, 6, 20, 40];

interface Laid {
  readonly label: string;
  readonly kind: "function" | "terminal" | "folded";
  readonly width: number;
  readonly children: readonly { readonly offset: number; readonly tree: Laid }[];
  /** How far it reaches to each side of its root, level by level. */
  readonly left: readonly number[];
  readonly right: readonly number[];
}

/** Draws about `budget` nodes from the root down, and folds the rest. Gives the root's distance from the left. */
export function drawTree(canvas: SVGElement, root: Expression, budget: number): number {
  const open = new Set<Expression>();
  const visible = [root];
  for (const node of visible) {
    if (visible.length + node.children.length > budget) break;
    open.add(node);
    visible.push(...node.children);
  }

  const tree = layOut(root, open);
  const boxes = svg("g");
  let edges = "";
  function draw({ label, kind, width, children }: Laid, x: number, y: number): void {
    const box = svg("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: kind === "function" ? 4 : 10 });
    boxes.append(svg("g", { class: kind }, box, svg("text", { x, y }, label)));
    for (const { offset, tree: child } of children) {
      edges += `M${x} ${y + BOX / 2}C${x} ${y + LEVEL / 2} ${x + offset} ${y + LEVEL / 2} ${x + offset} ${y + LEVEL - BOX / 2}`;
      draw(child, x + offset, y + LEVEL);
    }
  }
  const rootAt = 1 - Math.min(...tree.left);
  draw(tree, rootAt, BOX / 2 + 1);
  canvas.setAttribute("width", String(rootAt + Math.max(...tree.right) + 1));
  canvas.setAttribute("height", String((tree.left.length - 1) * LEVEL + BOX + 2));
  canvas.replaceChildren(svg("path", { d: edges }), boxes);
  return rootAt;
}

/** Each subtree is pushed as close to its elder siblings as its outline allows. */
function layOut(node: Expression, open: ReadonlySet<Expression>): Laid {
  const kind = node.children.length === 0 ? "terminal" : open.has(node) ? "function" : "folded";
  const label = kind === "folded" ? `+${node.size}` : clipped(node.token, LONGEST_LABEL);
  const width = CHARACTER * label.length + PADDING;
  const [left, right]: number[][] = [[], []];
  const placed = (kind === "function" ? node.children : []).map((child) => {
    const tree = layOut(child, open);
    const offset = Math.max(0, ...right.slice(0, tree.left.length).map((edge, level) => edge + GAP - tree.left[level]));
    for (const [level, edge] of tree.left.entries()) {
      left[level] ??= edge + offset;
      right[level] = tree.right[level] + offset;
    }
    return { offset, tree };
  });
  const middle = (placed.at(-1)?.offset ?? 0) / 2;
  return {
    label,
    kind,
    width,
    children: placed.map(({ offset, tree }) => ({ offset: offset - middle, tree })),
    left: [-width / 2, ...left.map((edge) => edge - middle)],
    right: [width / 2, ...right.map((edge) => edge - middle)],
  };
}
