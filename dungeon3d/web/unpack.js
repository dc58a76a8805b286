// Undoes packing.py.

const ARRAYS = {
  uint8: Uint8Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @type {(text: string) => Promise<any>} */
export async function unpack(text) {
  const stream = new Blob([fromBase64(text)])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"));
  const whole = new Uint8Array(await new Response(stream).arrayBuffer());
  const first = 4 + new DataView(whole.buffer).getUint32(0, true);
  const json = new TextDecoder().decode(whole.subarray(4, first));
  return JSON.parse(json, (_, value) => {
    if (!value?.$type) return value;
    const stored = whole.subarray(first + value.start, first + value.stop);
    const bytes = value.stride ? fromPlanes(stored, value.stride) : stored.slice();
    return new ARRAYS[/** @type {keyof ARRAYS} */ (value.$type)](bytes.buffer);
  });
}

/** @type {(bytes: Uint8Array<ArrayBuffer>) => Promise<ImageBitmap>} */
export function decodePicture(bytes) {
  return createImageBitmap(new Blob([bytes]));
}

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** @type {(planes: Uint8Array, stride: number) => Uint8Array<ArrayBuffer>} */
function fromPlanes(planes, stride) {
  const rows = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < stride; plane++) {
    for (let to = plane, sum = 0; to < rows.length; to += stride) {
      rows[to] = sum = (sum + planes[from++]) & 255;
    }
  }
  return rows;
}
