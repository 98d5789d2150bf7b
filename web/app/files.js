// The worker's files, for src/system/browser/: the user's, read in slices, and temporary ones.

const [KB, MB] = [1 << 10, 1 << 20];
/** A call to the browser costs as much as some hundreds of kilobytes, so nearby reads share one. */
const [LEAST_SLICE, MOST_SLICE, NEARBY] = [64 * KB, 8 * MB, 256 * KB];
/** Temporary files keep so many pages here. The browser takes the rest, and may put them on disk. */
const [PAGE, MOST_PAGES] = [4 * MB, 24];

const reader = new FileReaderSync();

/** The slice that was last read. */
let slice = { blob: new Blob(), start: 0, bytes: new Uint8Array() };

/** @param {Blob} blob @param {number} offset @param {Uint8Array} target */
function readBlob(blob, offset, target) {
  const [end, held] = [offset + target.length, slice.bytes.length];
  const isAhead = blob === slice.blob && offset >= slice.start;
  if (!isAhead || end > slice.start + held) {
    const follows = isAhead && offset < slice.start + held + NEARBY;
    const size = Math.max(target.length, follows ? Math.min(2 * held, MOST_SLICE) : LEAST_SLICE);
    const [start, stop] =
      blob.size <= MOST_SLICE && follows ? [0, blob.size] : [offset, offset + size];
    slice = {
      blob,
      start,
      bytes: new Uint8Array(reader.readAsArrayBuffer(blob.slice(start, stop))),
    };
  }
  if (end > slice.start + slice.bytes.length) throw new RangeError("the file is too short");
  target.set(slice.bytes.subarray(offset - slice.start, end - slice.start));
}

/** A browser that has no room says so only when the blob is read. @param {BlobPart[]} parts */
export function storedBlob(parts) {
  const blob = new Blob(parts);
  reader.readAsArrayBuffer(blob.slice(-1));
  return blob;
}

/** @typedef {{ content: Uint8Array<ArrayBuffer> | Blob }} Page */

/** Those in memory, with the one that was written longest ago first. @type {Set<Page>} */
const resident = new Set();

/** @param {Page} page */
function bytesToWrite(page) {
  if (page.content instanceof Blob)
    page.content = new Uint8Array(reader.readAsArrayBuffer(page.content));
  resident.delete(page);
  resident.add(page);
  if (resident.size > MOST_PAGES) {
    const [oldest] = resident;
    oldest.content = storedBlob([oldest.content]);
    resident.delete(oldest);
  }
  return page.content;
}

class TemporaryFile {
  /** @type {Page[]} */
  pages = [];

  /** @param {number} offset @param {Uint8Array} bytes
   * @returns {Generator<[page: Page, start: number, part: Uint8Array]>} */
  *split(offset, bytes) {
    for (let done = 0; done < bytes.length;) {
      const [index, start] = [Math.floor((offset + done) / PAGE), (offset + done) % PAGE];
      const part = bytes.subarray(done, done + PAGE - start);
      yield [(this.pages[index] ??= { content: new Uint8Array(PAGE) }), start, part];
      done += part.length;
    }
  }

  /** @param {number} offset @param {Uint8Array} target */
  read(offset, target) {
    for (const [{ content }, start, part] of this.split(offset, target))
      if (content instanceof Blob) readBlob(content, start, part);
      else part.set(content.subarray(start, start + part.length));
  }

  /** @param {number} offset @param {Uint8Array} bytes */
  write(offset, bytes) {
    for (const [page, start, part] of this.split(offset, bytes))
      bytesToWrite(page).set(part, start);
  }

  close() {
    this.pages.splice(0).forEach((page) => resident.delete(page));
  }
}

/** @param {() => void} action */
function succeeds(action) {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** The functions that the library imports.
 * @param {File[]} chosen may be added to until the first is opened
 * @param {import("./memory.js").Memory} memory */
export function fileImports(chosen, memory) {
  /** @type {TemporaryFile[]} their descriptors follow those of the user's files */
  const temporary = [];
  /** @param {number} descriptor */
  const temporaryAt = (descriptor) => temporary[descriptor - chosen.length];
  /** @type {Record<string, (...numbers: number[]) => unknown>} */
  const imports = {
    open: (path) => chosen.map(({ name }) => name).indexOf(memory.text(path)),
    create: () => chosen.length + temporary.push(new TemporaryFile()) - 1,
    close: (descriptor) => temporaryAt(descriptor)?.close(),
    size: (descriptor) => chosen[descriptor].size,
    read: (descriptor, offset, address, size) =>
      succeeds(() =>
        descriptor < chosen.length
          ? readBlob(chosen[descriptor], offset, memory.bytes(address, size))
          : temporaryAt(descriptor).read(offset, memory.bytes(address, size)),
      ),
    write: (descriptor, offset, address, size) =>
      succeeds(() => temporaryAt(descriptor).write(offset, memory.bytes(address, size))),
  };
  return imports;
}
