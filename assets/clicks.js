// By the second half of a double click, the page may have drawn the next item's button in the
// same place. The server cannot tell that from a choice, so the browser drops it.
(() => {
  if (window.tenshotDropsRepeats) return;
  window.tenshotDropsRepeats = true;
  const PAUSE_MS = 500;
  const NEAR_PX = 12;
  const BUTTON = ":is(.stButton, .stFormSubmitButton) button:not(.st-key-slide_controls *)";
  let click, key;

  const follows = (event, last) => last && PAUSE_MS > event.timeStamp - last.timeStamp;
  const drop = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  function onPointer(event) {
    const distance = click && Math.hypot(event.clientX - click.clientX, event.clientY - click.clientY);
    if (follows(event, click) && NEAR_PX > distance) drop(event);
    else if (event.type === "click") click = event.target.closest(BUTTON) && event;
  }

  function onKey(event) {
    const isShortcut = /^[0-9s]$/i.test(event.key) && !(event.ctrlKey || event.metaKey || event.altKey);
    const isTyping = event.target.matches("input, textarea");
    if (!isShortcut || isTyping || !document.querySelector(".st-key-label_question")) return;
    if (event.repeat || follows(event, key)) drop(event);
    else key = event;
  }

  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) {
    window.addEventListener(type, onPointer, true);
  }
  window.addEventListener("keydown", onKey, true);
})();
