// On a phone a row of tabs scrolls sideways, and the current one may start out of sight.
for (const tab of document.querySelectorAll(".sections [aria-current]")) {
  const { left, right } = tab.getBoundingClientRect();
  tab.parentElement.scrollLeft += (left + right - innerWidth) / 2;
}
