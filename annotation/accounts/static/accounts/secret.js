// The copy button beside a link or token that is shown once.

const box = document.getElementById("secret");
const button = document.getElementById("copy-secret");

box.addEventListener("focus", () => box.select());
button.addEventListener("click", () => {
  box.select();
  // navigator.clipboard is missing on plain HTTP, which is how a hospital network often serves Goi.
  if (document.execCommand("copy")) button.textContent = button.dataset.copied;
  button.focus();
});
button.focus();

// Reloading would otherwise send the form again and make another secret.
history.replaceState(null, "", location.href);
