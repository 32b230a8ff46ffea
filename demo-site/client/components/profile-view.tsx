import { ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import { inspectProfile, type ProfileContents, type ProfileTable } from "stillyou/diagnostics";
import { describeError } from "../lib/errors.ts";
import { ErrorMessage } from "./text.tsx";

const formatSum = (sum: number) =>
  sum.toLocaleString("en-US", { maximumSignificantDigits: 3, useGrouping: false });

/** The whole content of a profile: a table of counts and sums for each sensor. */
export function ProfileView({ profile }: { profile: Uint8Array }) {
  const [contents, setContents] = useState<ProfileContents>();
  const [error, setError] = useState("");
  useEffect(() => {
    inspectProfile(profile).then(setContents, (failure) => setError(describeError(failure)));
  }, [profile]);

  return (
    <div className="profile-view">
      <p className="muted">
        The profile, decoded. It holds counts and sums, with no text and no order. A cell can stand for a key,
        a letter pair or a common word, so its count does say how often you used that.
      </p>
      <ErrorMessage>{error}</ErrorMessage>
      {contents?.variants.length === 0 && <p>It is still empty.</p>}
      {contents?.variants.flatMap(({ id, tables }) =>
        tables.map((table) => <TableView key={`${id} ${table.sensor}`} table={table} />),
      )}
    </div>
  );
}

function TableView({ table: { sensor, modality, sampleCount, cells } }: { table: ProfileTable }) {
  const [isOpen, setIsOpen] = useState(false);
  const formatCell = ({ index, count, sums }: ProfileTable["cells"][number]) =>
    `cell ${index}: count ${formatSum(count)}${sums.length ? `, sums ${sums.map(formatSum).join(" ")}` : ""}`;
  return (
    <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>
        <ChevronRight /> <span>{sensor}</span>
        <small>
          {modality}, {Math.round(sampleCount)} samples in {cells.length} cells
        </small>
      </summary>
      {isOpen && <pre>{cells.map(formatCell).join("\n") || "No cells."}</pre>}
    </details>
  );
}
