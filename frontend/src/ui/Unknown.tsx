export function Unknown() {
  return <span class="unknown">unknown</span>;
}
