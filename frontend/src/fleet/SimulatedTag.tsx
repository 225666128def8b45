/** The short label, for where a node's name has little room beside it. */
export function SimulatedTag() {
  return (
    <abbr class="simulated-tag" title="Simulated" aria-label="simulated">
      sim
    </abbr>
  );
}
