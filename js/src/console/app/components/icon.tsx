const PATHS = {
  pass: "M5 12.5l4.5 4.5L19 7.5",
  pending: "M12 6.5V12l3.5 2.5M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  fail: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  refresh: "M20 4v5h-5M20 9a8.5 8.5 0 1 0 .5 4",
};

/** A decorative icon in the current text colour. */
export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
