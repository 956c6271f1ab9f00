/** Text that cannot be used as the pattern, format or date it was given as. The message is fit for a user. */
export class TextError extends Error {}
