// An RGBA texture on the GPU.

/** A 2D texture, or a texture array if `shape` is (layers, height, width). */
export class Texture {
  #gl;
  #target;
  #shape;
  #handle;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {{shape: number[], repeats?: boolean[], isPixelArt?: boolean, hasMipmaps?: boolean}} picture
   * @param {Uint8Array | ImageBitmap} texels
   */
  constructor(
    gl,
    { shape, repeats = [false, false], isPixelArt = false, hasMipmaps = false },
    texels,
  ) {
    const maxSide = gl.getParameter(gl.MAX_TEXTURE_SIZE) ?? Infinity;
    if (Math.max(...shape) > maxSide)
      throw new Error(`this device takes pictures of ${maxSide} pixels a side`);
    const target = shape.length > 2 ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    this.#gl = gl;
    this.#target = target;
    this.#shape = shape;
    this.#handle = gl.createTexture();
    this.write(texels);
    if (hasMipmaps) gl.generateMipmap(target);
    const mipmapped = isPixelArt ? gl.NEAREST_MIPMAP_LINEAR : gl.LINEAR_MIPMAP_LINEAR;
    gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, hasMipmaps ? mipmapped : gl.LINEAR);
    gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, isPixelArt ? gl.NEAREST : gl.LINEAR);
    [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T].forEach((axis, n) => {
      gl.texParameteri(target, axis, repeats[n] ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    });
  }

  /**
   * Bind the texture to a texture unit.
   * @param {number} unit
   */
  bind(unit) {
    this.#gl.activeTexture(this.#gl.TEXTURE0 + unit);
    this.#gl.bindTexture(this.#target, this.#handle);
  }

  /**
   * Upload all texels.
   * @param {Uint8Array | ImageBitmap} texels
   */
  write(texels) {
    const [gl, target] = [this.#gl, this.#target];
    const [width, height, layers] = [...this.#shape].reverse();
    const { RGBA, UNSIGNED_BYTE } = gl;
    this.bind(2); // a spare unit, so that the textures being drawn with stay bound
    if (texels instanceof ImageBitmap) gl.texImage2D(target, 0, RGBA, RGBA, UNSIGNED_BYTE, texels);
    else if (layers)
      gl.texImage3D(target, 0, RGBA, width, height, layers, 0, RGBA, UNSIGNED_BYTE, texels);
    else gl.texImage2D(target, 0, RGBA, width, height, 0, RGBA, UNSIGNED_BYTE, texels);
  }

  /** Free the GPU object. */
  release() {
    this.#gl.deleteTexture(this.#handle);
  }
}
