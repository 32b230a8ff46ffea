import { type ComponentProps, type ReactNode, useId } from "react";

/** A textarea under its label. They are siblings, so that the typed text is no part of the label's. */
export function TextArea({
  label,
  className = "",
  ...props
}: ComponentProps<"textarea"> & { label: ReactNode }) {
  const id = useId();
  return (
    <div className={`text-area ${className}`}>
      <label htmlFor={id} aria-live="polite">
        {label}
      </label>
      <textarea id={id} spellCheck={false} {...props} />
    </div>
  );
}
