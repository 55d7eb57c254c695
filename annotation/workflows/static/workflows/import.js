// Each choice reloads the preview. The keyboard's focus comes back to where it was.

const focus = document.querySelector("input[name=focus]");
document.getElementById(focus.value)?.focus();
focus.form.addEventListener("submit", () => (focus.value = document.activeElement.id));
