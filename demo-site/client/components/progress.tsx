/** How much of what a first verdict needs has been learned. */
export function Progress({ value, label }: { value: number; label: string }) {
  return (
    <label className="progress" data-tone={value < 1 ? "learning" : "owner"}>
      <span>
        {label} <b>{Math.floor(value * 100)}%</b>
      </span>
      <progress value={value} />
    </label>
  );
}
