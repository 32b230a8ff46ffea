"use client";

import { useState } from "react";
import { useStillYou } from "stillyou/react";
import { transfer } from "./actions";

export default function Page() {
  const { status, watch } = useStillYou({ endpoint: "/stillyou" });
  const [result, setResult] = useState("");

  async function send(form: FormData) {
    form.set("stillyou-proof", (await watch?.proof()) ?? "");
    const answer = await transfer(form);
    setResult(answer.sent ? `Sent (${answer.status})` : "Please sign in again");
  }

  return (
    <form action={send}>
      <label>
        Message <textarea name="message" />
      </label>
      <button type="submit">Send money</button>
      <p id="status">{status}</p>
      <p id="result">{result}</p>
    </form>
  );
}
