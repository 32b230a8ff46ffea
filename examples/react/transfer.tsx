import { useState } from "react";
import { useStillYou } from "stillyou/react";

export function Transfer({ consented }: { consented: boolean }) {
  const { status, watch } = useStillYou({ endpoint: "/stillyou", enabled: consented });
  const [result, setResult] = useState("");

  async function send() {
    const body = new URLSearchParams({ amount: "10" });
    const response = await (watch?.fetch ?? fetch)("/api/transfer", { method: "POST", body });
    setResult(response.ok ? "Sent" : "Please sign in again");
  }

  return (
    <>
      <button type="button" onClick={send}>
        Send money
      </button>
      <p id="status">{status}</p>
      <p id="result">{result}</p>
    </>
  );
}
