import { record } from "stillyou/recorder";

const recording = await record();

document.querySelector("button")?.addEventListener("click", () => {
  recording.stop();
  recording.save("monday.csv");
});
