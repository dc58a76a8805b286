// Fills in the game's own words. The words themselves come from world/messages.py, by constants.js.

/** @type {(message: string, ...values: (string | number)[]) => string} each `{}` takes a value */
export function format(message, ...values) {
  return message.replaceAll("{}", () => String(values.shift()));
}

/** @type {(name: string) => string} a name as players read it */
export const spoken = (name) => name.replaceAll("_", " ");
