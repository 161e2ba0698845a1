// The legend. A click hides or shows a class, and a double click shows it alone.

import { element } from "./elements.js";

export class Legend {
  hidden = new Set();

  constructor(root, onChange) {
    Object.assign(this, { root, onChange });
  }

  show({ classes, note }, hidden) {
    this.hidden = new Set(hidden);
    const content = JSON.stringify([classes, note]);
    if (content !== this.content) this.#build(classes, note); // Otherwise the keyboard keeps its place.
    this.content = content;
    this.#mark();
  }

  #build(classes, note) {
    this.buttons = new Map();
    for (const { name, colour, guessed } of classes) {
      const title = `${name}\nClick to hide or show. Double-click to show alone.`;
      const attributes = { class: guessed ? "nl-guessed" : "", style: `--c: ${colour}`, title };
      const button = element("button", attributes, name);
      button.onclick = (event) => {
        if (event.detail === 2) this.hidden = new Set(this.buttons.keys());
        if (!this.hidden.delete(name)) this.hidden.add(name);
        this.#changed();
      };
      this.buttons.set(name, button);
    }
    this.all = element("button", { class: "nl-all" }, "Show all");
    this.all.onclick = () => {
      this.hidden.clear();
      this.#changed();
    };
    const remark = note ? [element("span", { class: "nl-quiet" }, note)] : [];
    this.root.replaceChildren(...this.buttons.values(), ...remark, this.all);
  }

  #changed() {
    this.#mark();
    this.onChange([...this.hidden]);
  }

  #mark() {
    for (const [name, button] of this.buttons) button.ariaPressed = !this.hidden.has(name);
    this.all.disabled = !this.hidden.size;
  }
}
