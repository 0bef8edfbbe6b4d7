// Shades a word by the probability that it was heard right.
"use strict";

function shadeWord(span, confidence) {
  span.classList.add("word");
  if (confidence < 0.8) span.classList.add(confidence < 0.5 ? "doubtful" : "unsure");
  span.style.setProperty("--doubt", 1 - confidence);
  return span;
}
