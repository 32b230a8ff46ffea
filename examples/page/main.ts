import { start } from "stillyou";

function show(selector: string, text: string) {
  document.querySelector(selector)?.replaceChildren(text);
}

// Call this once the person has consented.
const watch = await start({ endpoint: "/stillyou" });
watch.subscribe(({ status }) => show("#status", status));

document.querySelector("button")?.addEventListener("click", async () => {
  const response = await watch.fetch("/api/transfer", { method: "POST" });
  show("#result", response.ok ? "Sent" : "Please sign in again");
});

const question = document.querySelector("#question") as HTMLElement;
watch.subscribe(({ canAnswer }) => {
  question.hidden = !canAnswer;
});
for (const button of question.querySelectorAll("button")) {
  button.addEventListener("click", () => watch.answer(button.value === "yes").catch(reportError));
}
