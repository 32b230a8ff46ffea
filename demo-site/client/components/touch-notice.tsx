import { Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { Note } from "./text.tsx";

/** Whether the device has a touch screen and neither a mouse nor a trackpad. */
export const isTouchOnly = matchMedia("(any-pointer: coarse) and (not (any-pointer: fine))").matches;

/** Tells a visitor on a touch-only device that their input is not scored. */
export function TouchNotice({ action }: { action?: ReactNode }) {
  if (!isTouchOnly) return null;
  return (
    <Note icon={Smartphone} tone="unknown" title="The tour needs a keyboard or a mouse." action={action}>
      stillyou does not score touch, so it cannot learn you on this device. You can still watch it catch a
      takeover.
    </Note>
  );
}
