// After a failure, the form that started the job is one step back.

document.addEventListener("click", (event) => {
  if (event.target.id !== "job-back" || history.length < 2) return;
  event.preventDefault();
  history.back();
});
