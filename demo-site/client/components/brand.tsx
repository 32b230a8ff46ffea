/** The logo and the name. */
export function Brand() {
  return (
    <div className="brand">
      <img src="/logo.svg" alt="" width={28} height={28} />
      stillyou <small>demo</small>
    </div>
  );
}
