import { StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";
import { Transfer } from "./transfer.tsx";

function App() {
  const [consented, setConsented] = useState(location.search === "?consented");
  return (
    <>
      <label>
        <input type="checkbox" checked={consented} onChange={(event) => setConsented(event.target.checked)} />{" "}
        Recognize my typing
      </label>
      <label>
        Message <textarea />
      </label>
      <Transfer consented={consented} />
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
