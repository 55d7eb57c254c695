// Refuses an upload past the limit as soon as it is chosen.

for (const input of document.querySelectorAll("input[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const bytes = Array.from(input.files).reduce((sum, file) => sum + file.size, 0);
    input.setCustomValidity(bytes > Number(input.dataset.maxBytes) ? input.dataset.tooLarge : "");
    if (input.validity.customError) input.reportValidity();
  });
}
