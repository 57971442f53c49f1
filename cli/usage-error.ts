/** A mistake that the person at the terminal can mend. It is printed as its message alone. */
export class UsageError extends Error {}
