// The library's memory, as the worker sees it.

export class Memory {
  /** The library's own takes its place. */
  linear = new WebAssembly.Memory({ initial: 0 });

  /** Good only until the memory grows. Addresses come as signed numbers.
   * @param {number} address @param {number} [size] */
  bytes(address, size) {
    return new Uint8Array(this.linear.buffer, address >>> 0, size);
  }

  /** Empty for a null pointer. @param {number} address */
  text(address) {
    const rest = this.bytes(address);
    return address ? new TextDecoder().decode(rest.subarray(0, rest.indexOf(0))) : "";
  }

  /** @param {number} address */
  view(address) {
    return new DataView(this.linear.buffer, address >>> 0);
  }
}
