// A ruling in the making. An answer is { concepts, nil_reason }, as a side is.

export const codesOf = (answer) => answer.concepts.map((card) => card.code);
const keyOf = (answer) => codesOf(answer).sort().join("|");

export class Draft {
  answers = [];
  // The answer that the next searched concept joins.
  open = null;

  /** Add an alternative, or take it out if it is there. */
  toggle(answer) {
    const others = this.answers.filter((other) => keyOf(other) !== keyOf(answer));
    this.answers = others.length < this.answers.length ? others : [...others, answer];
    this.open = null;
  }

  join(card) {
    if (!this.open) this.answers.push((this.open = { concepts: [] }));
    if (!codesOf(this.open).includes(card.code)) this.open.concepts.push(card);
  }
}
