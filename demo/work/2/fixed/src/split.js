/** One share in cents for each person. The first ones pay the cents that are left over. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  const leftOver = cents % people;
  return Array.from({ length: people }, (_, index) => (index < leftOver ? share + 1 : share));
}
