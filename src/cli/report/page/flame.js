// The flame graph of allocation sites: callers above, and the allocated type at the tip.
"use strict";

const FLAME_ROW_PX = 22;
// About two pixels in a wide window. Narrower boxes appear on zooming in.
const FLAME_LEAST_SHARE = 0.002;
const TYPE_PLACE = "the allocated type";

/** @param {FlameNode | null} parent @param {Frame} frame @returns {FlameNode} */
function flameNode(parent, { name, place }) {
    return { name, place, bytes: 0, parent, children: new Map() };
}

/** @param {Sites} sites @param {"live_bytes" | "allocated_bytes"} measure */
function flameTree({ frames, rows }, measure) {
    const root = flameNode(null, { name: "all", place: null });
    for (const site of rows.filter((each) => each[measure] > 0)) {
        const path = site.frames.map((index) => frames[index]).reverse();
        path.push({ name: site.type, place: TYPE_PLACE });
        let node = root;
        root.bytes += site[measure];
        for (const frame of path) {
            const child = node.children.get(frame.name) ?? flameNode(node, frame);
            node.children.set(frame.name, child);
            child.bytes += site[measure];
            node = child;
        }
    }
    return root;
}

/** A function keeps its colour wherever it appears. @param {FlameNode} node */
function flameColor({ name, place }) {
    const hash = [...name].reduce((mixed, character) => (mixed * 31 + character.charCodeAt(0)) % 9973, 0);
    return place === TYPE_PLACE ? "hsl(210 70% 80%)" : `hsl(${12 + hash % 38} 88% ${68 + hash % 11}%)`;
}

/** @param {FlameNode} root */
function flameGraph(root) {
    const graph = element("div", "flame");
    const detail = element("p", "note flame-detail",
        "Point at a box for its figures. Click it to zoom in, and “all” to zoom out.");

    /** @param {FlameNode} node @param {number} depth @param {number} left @param {number} width */
    function addBox(node, depth, left, width) {
        const box = button(node.name, () => zoomTo(node));
        box.title = `${node.name}${node.place ? ` (${node.place})` : ""}: ` +
            `${formatSize(node.bytes)}, ${formatShare(node.bytes / root.bytes)}`;
        for (const event of ["pointerenter", "focus"])
            box.addEventListener(event, () => { detail.textContent = box.title; });
        Object.assign(box.style, {
            top: `${depth * FLAME_ROW_PX}px`, left: `${100 * left}%`, width: `${100 * width}%`,
            background: flameColor(node),
        });
        graph.append(box);
    }

    /**
     * @param {FlameNode} node @param {number} depth @param {number} left @param {number} width
     * @returns {number} how many rows are in use
     */
    function addTree(node, depth, left, width) {
        addBox(node, depth, left, width);
        let rows = depth + 1;
        for (const child of [...node.children.values()].sort((first, second) => second.bytes - first.bytes)) {
            const share = width * child.bytes / node.bytes;
            if (share >= FLAME_LEAST_SHARE)
                rows = Math.max(rows, addTree(child, depth + 1, left, share));
            left += share;
        }
        return rows;
    }

    /** @param {FlameNode} node */
    function zoomTo(node) {
        const callers = [];
        for (let caller = node.parent; caller; caller = caller.parent)
            callers.unshift(caller);
        graph.replaceChildren();
        callers.forEach((caller, depth) => addBox(caller, depth, 0, 1));
        graph.style.height = `${addTree(node, callers.length, 0, 1) * FLAME_ROW_PX}px`;
    }

    zoomTo(root);
    return element("div", "", detail, graph);
}
