const control = document.getElementById("hour");
const days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const timed = document.querySelectorAll("[data-hours]");

function showHour() {
  const hour = Number(control.value);
  const words = `${days[Math.floor(hour / 24)]} ${String(hour % 24).padStart(2, "0")}:00`;
  control.setAttribute("aria-valuetext", words);
  for (const label of document.querySelectorAll(".hour-name")) label.textContent = words;
  for (const element of timed) element.hidden = grids[element.dataset.hours][hour] !== "1";
  document.getElementById("now")?.style.setProperty("--hour", hour);
}

if (control) {
  control.addEventListener("input", showHour);
  showHour();
}
