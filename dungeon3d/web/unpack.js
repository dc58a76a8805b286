// Decodes the data that write/web/packing.py embeds in the page.

const TYPED_ARRAYS = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};
// By character code. They run from "(" on, with "~" in place of "<".
const DIGITS = Uint8Array.from({ length: 128 }, (_, code) => (code === 126 ? 60 : code) - 40);

/**
 * Decode base85 text into a JSON value with typed arrays in it.
 * @type {(text: string) => Promise<any>}
 */
export async function unpack(text) {
  const stream = new Response(fromBase85(text)).body?.pipeThrough(
    new DecompressionStream("deflate"),
  );
  const payload = new Uint8Array(await new Response(stream).arrayBuffer());
  const arraysStart = 4 + new DataView(payload.buffer).getUint32(0, true);
  const json = new TextDecoder().decode(payload.subarray(4, arraysStart));
  return JSON.parse(json, (_, value) => {
    if (!value?.$type) return value;
    const stored = payload.subarray(arraysStart + value.start, arraysStart + value.stop);
    if (value.steps) return fromDeltaVarints(stored, value.count, value.steps);
    const bytes = value.stride ? fromDeltaPlanes(stored, value.stride) : stored.slice();
    return new TYPED_ARRAYS[/** @type {keyof TYPED_ARRAYS} */ (value.$type)](bytes.buffer);
  });
}

/**
 * Decode the bytes of a PNG or JPEG file.
 * @type {(bytes: Uint8Array<ArrayBuffer>) => Promise<ImageBitmap>}
 */
export function decodeImage(bytes) {
  return createImageBitmap(new Blob([bytes]));
}

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
function fromBase85(text) {
  const padding = (5 - (text.length % 5)) % 5;
  const codes = new TextEncoder().encode(text + "|".repeat(padding)); // the highest digit
  const words = new DataView(new ArrayBuffer((codes.length / 5) * 4));
  for (let from = 0, to = 0; from < codes.length; to += 4) {
    let word = 0;
    for (const stop = from + 5; from < stop; from++)
      word = (Math.imul(word, 85) + DIGITS[codes[from]]) | 0;
    words.setInt32(to, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - padding);
}

/**
 * Decode `count` rows of fixed-point numbers, stored column by column as zigzag LEB128 differences.
 * `steps` is the number of steps to a unit, for each column.
 * @type {(codes: Uint8Array, count: number, steps: number[]) => Float32Array}
 */
function fromDeltaVarints(codes, count, steps) {
  const rows = new Float32Array(count * steps.length);
  for (let column = 0, from = 0; column < steps.length; column++) {
    for (let to = column, sum = 0; to < rows.length; to += steps.length) {
      let zigzag = 0;
      for (let shift = 0, code = 128; code > 127; shift += 7) {
        code = codes[from++];
        zigzag |= (code & 127) << shift;
      }
      sum += (zigzag >>> 1) ^ -(zigzag & 1);
      rows[to] = sum / steps[column];
    }
  }
  return rows;
}

/**
 * Undo the delta coding of `stride` byte planes, and interleave them into rows again.
 * @type {(planes: Uint8Array, stride: number) => Uint8Array<ArrayBuffer>}
 */
function fromDeltaPlanes(planes, stride) {
  const rows = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < stride; plane++) {
    for (let to = plane, sum = 0; to < rows.length; to += stride) {
      rows[to] = sum = (sum + planes[from++]) & 255;
    }
  }
  return rows;
}
