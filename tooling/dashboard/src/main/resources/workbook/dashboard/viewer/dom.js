// Pages are described as plain objects and patched into place. A string can only ever become text or an attribute.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/** Describes an element. Children may be nested arrays; false, null and undefined are left out. */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: flatten(children) };
}

/** Makes the parent's children match the description, touching only what differs. */
export function patch(parent, children) {
  const wanted = flatten([children]);
  const present = [...parent.childNodes];
  wanted.forEach((child, index) => {
    const old = present[index];
    if (old && fits(old, child)) {
      update(old, child);
    } else {
      const made = create(parent, child);
      update(made, child);
      old ? old.replaceWith(made) : parent.append(made);
    }
  });
  present.slice(wanted.length).forEach(spare => spare.remove());
}

function flatten(children) {
  return children.flat(Infinity).filter(child => child !== false && child !== null && child !== undefined);
}

function fits(node, child) {
  const before = drawn.get(node);
  return child.tag ? before?.tag === child.tag && before.props.id === child.props.id : node.nodeType === Node.TEXT_NODE;
}

function create(parent, child) {
  if (!child.tag) return document.createTextNode("");
  return document.createElementNS(child.tag === "svg" ? SVG : parent.namespaceURI, child.tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node)?.props ?? {};
  drawn.set(node, { tag: child.tag, props: child.props });
  // A list's value can be set only once its options are there.
  patch(node, child.children);
  for (const name in before) {
    if (!(name in child.props)) set(node, name, undefined);
  }
  for (const name in child.props) {
    if (before[name] !== child.props[name]) set(node, name, child.props[name]);
  }
}

function set(node, name, value) {
  if (name.startsWith("on") || name === "value" || name === "selected") {
    node[name] = value ?? null;
  } else if (value === undefined || value === false) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value);
  }
}
