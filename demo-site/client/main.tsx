import "@fontsource-variable/inter";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/entry.css";
import "./styles/tour.css";
import "./styles/screens.css";
import "./styles/pigeonhole.css";
import "./styles/panel.css";
import { createRoot } from "react-dom/client";
import { App } from "./app.tsx";
import { keepAccountCurrent, loadAccount } from "./lib/account.ts";

// After a failure the account stays undefined, and the app offers a retry.
await loadAccount().catch(console.error);
keepAccountCurrent();
createRoot(document.getElementById("app") as HTMLElement).render(<App />);
