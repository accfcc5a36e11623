/** Allows for rounding errors where a figure is set against a threshold that it may equal. */
export const ROUNDING = 1e-9;
