// Small helpers for the scripted screens.

/** Build an element. Children that are strings stay text. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

/** The value that a template embedded with json_script. */
export function embedded(id) {
  return JSON.parse(document.getElementById(id).textContent);
}

/** True for a key that belongs to an input method's conversion, which must never act as a shortcut. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** Call the API as the signed-in person. The CSRF cookie is read each time, as signing in renews it. */
export function api(url, body, options = {}) {
  if (body === undefined) return fetch(url, options);
  const token = document.cookie.match(/(?:^|; )goi_csrf=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return fetch(url, { method: "POST", headers, body: JSON.stringify(body), ...options });
}
