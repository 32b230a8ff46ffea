const TIMEOUT_MS = 5000;

/**
 * Has the key of another of the app's origins endorse this one's, through a hidden frame that the backend serves.
 * Resolves with nothing if this browser lacks that key, or the frame is blocked.
 */
export function requestEndorsement(endorseUrl: string, thumbprint: string): Promise<string | undefined> {
  const frame = document.createElement("iframe");
  const url = new URL(`?${new URLSearchParams({ key: thumbprint, origin })}`, endorseUrl);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return new Promise<string | undefined>((resolve) => {
    signal.onabort = () => resolve(undefined);
    const onMessage = ({ source, data }: MessageEvent) => {
      if (source === frame.contentWindow) resolve(data?.stillyouEndorsement ?? undefined);
    };
    addEventListener("message", onMessage, { signal });
    frame.style.display = "none";
    frame.src = url.href;
    document.documentElement.append(frame);
  }).finally(() => frame.remove());
}
