/**
 * Resolves in a task of its own, so that the page can draw between two steps of cold code. A message, unlike a
 * timer, is not throttled in a hidden tab.
 */
export function yieldToMain(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}
