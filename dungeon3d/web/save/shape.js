// Checks that a value from storage has the expected shape, before anything reads it.

/** @typedef {(value: any) => boolean} Shape */

/** @type {Shape} */
export const text = (value) => typeof value === "string";

/** @type {Shape} */
export const flag = (value) => typeof value === "boolean";

/** @type {(low: number, high?: number) => Shape} */
export function number(low, high = 1e12) {
  return (value) => typeof value === "number" && value >= low && value <= high;
}

/** @type {(low: number, high?: number) => Shape} */
export function integer(low, high) {
  return (value) => Number.isInteger(value) && number(low, high)(value);
}

/** @type {(shape: Shape) => Shape} */
export const orNull = (shape) => (value) => value === null || shape(value);

/** @type {(shape: Shape) => Shape} */
export const optional = (shape) => (value) => value === undefined || shape(value);

/** @type {(shape: Shape) => Shape} */
export const list = (shape) => (value) =>
  Array.isArray(value) && value.every((each) => shape(each));

/** @type {(fields: Record<string, Shape>) => Shape} an object with at least these fields */
export function record(fields) {
  return (value) => Object.entries(fields).every(([key, shape]) => shape(value?.[key]));
}
