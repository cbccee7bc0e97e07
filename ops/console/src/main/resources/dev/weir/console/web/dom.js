// Builds and updates the page. Strings only ever become text nodes, so no name or record can become markup.

const SVG = new Set(['svg', 'path', 'line', 'rect', 'circle', 'text', 'g']);

/** Attributes that start with "on", and "model", are set as properties. Null and false are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG.has(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  if (classes.length) element.setAttribute('class', classes.join(' '));
  element.properties = {};
  if (attributes?.constructor !== Object) {
    children.unshift(attributes);
    attributes = {};
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on') || name === 'model') element[name] = element.properties[name] = value;
    else if (isShown(value)) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat(Infinity).filter(isShown));
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;

/** Changes only what differs, so that a refresh keeps the focus, a selection and what is being typed. */
export function render(parent, ...content) {
  updateChildren(parent, h('div', {}, content));
}

const keyOf = (node) => node.getAttribute?.('data-key') ?? null;

function updateChildren(parent, wanted) {
  const nodes = [...wanted.childNodes];
  const keys = new Set(nodes.map(keyOf));
  const keyed = new Map();
  const unkeyed = [];
  for (const old of [...parent.childNodes]) {
    if (keyOf(old) === null) unkeyed.push(old);
    else if (keys.has(keyOf(old))) keyed.set(keyOf(old), old);
    else old.remove();
  }
  const kept = nodes.map((node) => {
    const old = keyOf(node) === null ? unkeyed.shift() : keyed.get(keyOf(node));
    if (old?.nodeName === node.nodeName) return update(old, node);
    old?.remove();
    return node;
  });
  unkeyed.forEach((old) => old.remove());
  const focused = document.activeElement;
  kept.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
  // Moving a row takes the focus from it.
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

function update(old, node) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return old;
  }
  const valueChanged = old.getAttribute('value') !== node.getAttribute('value');
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== 'open') old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value && name !== 'open') old.setAttribute(name, value);
  }
  for (const name of Object.keys({ ...old.properties, ...node.properties })) old[name] = node.properties[name] ?? null;
  old.properties = node.properties;
  if (valueChanged && old.nodeName === 'INPUT' && old !== document.activeElement) old.value = node.value;
  // Such an element draws its own content.
  if (!node.properties.model) updateChildren(old, node);
  return old;
}
