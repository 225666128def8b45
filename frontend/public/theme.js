/* global addEventListener, document, localStorage, matchMedia */
// Runs before the first paint, on the manual's and the API's pages too, so that no page flashes in the other theme.
{
  const KEY = "coreatlas.theme";
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen = null;
  try {
    chosen = localStorage.getItem(KEY);
  } catch {
    // A browser may refuse storage.
  }

  const apply = () => {
    const isDark = chosen === "dark" || (chosen !== "light" && system.matches);
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    document.documentElement.classList.toggle("dark-mode", isDark); // Swagger UI's name for it.
  };
  apply();
  system.addEventListener("change", apply);
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY) chosen = newValue;
    apply();
  });
}
