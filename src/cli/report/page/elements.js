// Building the document. Text only ever enters it as text nodes, so no name can become markup.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className)
        made.className = className;
    made.append(...children);
    return made;
}

/** Keeps each flag in the text on one line. @param {string} text */
function note(text) {
    const parts = text.split(/(--[a-z-]+)/);
    return element("p", "note", ...parts.map((part, index) => index % 2 ? element("code", "flag", part) : part));
}

/** @param {string} text @param {() => void} action */
function button(text, action) {
    const made = element("button", "", element("span", "", text));
    made.addEventListener("click", action);
    return made;
}

/** Adds a section to the page and to its index. @param {string} id @param {string} title */
function addSection(id, title) {
    const section = element("section", "", element("h2", "", title));
    section.id = id;
    const link = element("a", "", title);
    link.href = `#${id}`;
    document.querySelector("main")?.append(section);
    document.querySelector("nav")?.append(link);
    return section;
}

/** @param {HTMLElement} section @param {string[]} titles */
function addColumns(section, ...titles) {
    const columns = titles.map((title) => element("div", "", element("h3", "", title)));
    section.append(element("div", "columns", ...columns));
    return columns;
}
