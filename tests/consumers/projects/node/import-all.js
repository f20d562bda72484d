// Prints what each entry exports. Any look at the page's globals throws.
for (const name of ["window", "document", "navigator", "localStorage", "sessionStorage", "CSSStyleSheet"]) {
  Object.defineProperty(globalThis, name, {
    get() {
      throw new Error(`${name} was touched`);
    },
  });
}

const exported = {};
for (const entry of ["askback", "askback/slim", "askback/ask", "askback/authoring", "askback/widget"]) {
  exported[entry] = Object.keys(await import(entry));
}
console.log(JSON.stringify(exported));
