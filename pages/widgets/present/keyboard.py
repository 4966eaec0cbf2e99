"""Give the sentence's box the focus, and let the arrow keys always turn the slides."""

from uuid import uuid4

import streamlit as st

# Streamlit's own shortcuts stop while a box or a slider has the focus. Clickers send the page keys.
SCRIPT = """<script>/* %s */ (() => {
  const findBox = () => document.querySelector(".st-key-sentence input");
  let tries = 0;
  const timer = setInterval(() => {
    const box = findBox();
    if (box || ++tries > 20) clearInterval(timer);
    if (box && !document.activeElement.matches("input")) box.focus();
  }, 50);

  if (window.turnSlide) return;
  const buttons = {ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next"};
  let before = "";
  document.addEventListener("focusin", event => { before = event.target.value; });
  window.turnSlide = event => {
    const button = document.querySelector(`.st-key-slide_${buttons[event.key]} button`);
    if (!button || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const box = event.target === findBox() && event.target;
    const isAtEnd = box && box.selectionStart === box.value.length;
    const movesCaret = event.key === "ArrowLeft" || (event.key === "ArrowRight" && !isAtEnd);
    if (event.isComposing || (box && movesCaret)) return;
    event.preventDefault();
    event.stopPropagation();
    // Leaving the box sends a new sentence, which turns the slide by itself.
    if (box && box.value !== before) box.blur(); else button.click();
  };
  window.addEventListener("keydown", window.turnSlide, true);
})()</script>"""


def listen() -> None:
    st.html(SCRIPT % uuid4(), unsafe_allow_javascript=True)
