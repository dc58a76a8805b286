// Keeps `flat` varyings fast. OpenGL takes them from a triangle's last vertex, but Metal and
// Direct3D from its first, so browsers on those emulate the last at a high cost in every draw.

/** @typedef {{provokingVertexWEBGL: (mode: number) => void, FIRST_VERTEX_CONVENTION_WEBGL: number}} Extension */

/** @type {(gl: WebGL2RenderingContext) => Extension | null} */
const extensionOf = (gl) => gl.getExtension("WEBGL_provoking_vertex");

/**
 * Take `flat` varyings from each triangle's first vertex, if the browser offers that.
 * @param {WebGL2RenderingContext} gl
 */
export function preferFirstVertex(gl) {
  const extension = extensionOf(gl);
  extension?.provokingVertexWEBGL(extension.FIRST_VERTEX_CONVENTION_WEBGL);
}

/**
 * Return triangle indices that look the same after `preferFirstVertex`: each last vertex is rotated
 * to the front. It matters on smooth walls, whose normals differ within a triangle.
 * @type {(gl: WebGL2RenderingContext, indices: Uint32Array) => Uint32Array}
 */
export function inProvokingOrder(gl, indices) {
  return extensionOf(gl) ? indices.map((_, n) => indices[n % 3 ? n - 1 : n + 2]) : indices;
}
