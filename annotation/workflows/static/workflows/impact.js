document.getElementById("tick-all")?.addEventListener("change", ({ target }) => {
  for (const box of target.form.querySelectorAll("[name=mention]")) box.checked = target.checked;
});
