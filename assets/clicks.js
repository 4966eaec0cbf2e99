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
    if (!event.isTrusted) return; // a key's click has been checked as a key
    const distance = click && Math.hypot(event.clientX - click.clientX, event.clientY - click.clientY);
    if (follows(event, click) && NEAR_PX > distance) drop(event);
    else if (event.type === "click") click = event.target.closest(BUTTON) && event;
  }

  // Streamlit ignores a button's key while a box has the focus, so the keys are handled here.
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^[0-9a-z]$/i.test(event.key)) return;
    const button = document.querySelector(`[class*="_key_${event.key.toUpperCase()} "] button:enabled`);
    if (!button || isTyping(event) || document.querySelector("[role=dialog]")) return;
    drop(event);
    if (event.repeat || follows(event, key)) return;
    key = event;
    button.click();
  }

  // A list that is closed, or a digit in the question's empty box, is no typing.
  function isTyping({ target, key }) {
    if (!target.matches("textarea, input:not([type=checkbox], [type=radio], [type=file])")) return false;
    if (target.closest(".st-key-label_question")) return Boolean(target.value) || !/\d/.test(key);
    return target.getAttribute("aria-expanded") !== "false";
  }

  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"]) {
    window.addEventListener(type, onPointer, true);
  }
  window.addEventListener("keydown", onKey, true);
})();
