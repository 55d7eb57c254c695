// A long document opens at the mention.

const mark = document.querySelector(".whole-document mark");
const pane = mark.closest(".whole-document");
pane.scrollTop = mark.offsetTop - pane.clientHeight / 2;
