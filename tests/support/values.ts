// Values that several tests need.

/** A key with no vendor's prefix, so that only its place in the environment gives it away. */
export const KEY = "planted7f3a9c1e5b2d8046";

/** A PNG file of one pixel, in Base64. */
export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** A value as it is after a trip through a file of JSON. */
export const plain = (value) => JSON.parse(JSON.stringify(value));
