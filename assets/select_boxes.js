// An input cannot wrap, so each select box's frame is given its value, for style.css to show.
function copyValues() {
  for (const { parentElement, value } of document.querySelectorAll("[data-testid=stSelectbox] input")) {
    if (parentElement.dataset.value !== value) parentElement.dataset.value = value;
  }
}

new MutationObserver(copyValues).observe(document.body, { subtree: true, childList: true, attributeFilter: ["value"] });
copyValues();
