/** If the focused element was removed, focuses `preferred`, or the screen's heading if that is gone too. */
export function restoreFocus(preferred?: Element | null): void {
  for (const element of [preferred, document.querySelector("h1")]) {
    if (document.activeElement === document.body && element instanceof HTMLElement) {
      element.focus({ preventScroll: true });
    }
  }
}

/** A ref callback that scrolls a new element into view. */
export function revealElement(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
