// Behaviour that any page can ask for with a data attribute.

// <form data-confirm="question">
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// <select data-submit-on-change>
document.addEventListener("change", (event) => {
  if ("submitOnChange" in event.target.dataset) event.target.form.requestSubmit();
});

// <div data-live="url">: its content is fetched again every second, and the server answers 204 while
// nothing has changed. The fragment's first element may name the next URL in data-next ("" stops).
// While the server cannot be reached, the element carries the class "offline".
async function keepLive(element) {
  let url = element.dataset.live;
  let shown = null;
  while (url) {
    await new Promise((resolve) => setTimeout(resolve, Number(element.dataset.interval ?? 1000)));
    if (document.hidden) continue;
    try {
      const response = await fetch(url, { redirect: "error" });
      if (response.status === 403) return location.reload();
      element.classList.toggle("offline", !response.ok);
      if (response.status !== 200) continue;
      const html = await response.text();
      if (html === shown) continue;
      const focusedId = element.contains(document.activeElement) && document.activeElement.id;
      element.innerHTML = shown = html;
      if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
      url = element.firstElementChild?.dataset.next ?? url;
    } catch {
      element.classList.add("offline");
    }
  }
}

document.querySelectorAll("[data-live]").forEach(keepLive);
