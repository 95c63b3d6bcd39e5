/** One share in cents for each person. */
export function split(cents, people) {
  const share = Math.round(cents / people);
  return Array.from({ length: people }, () => share);
}
