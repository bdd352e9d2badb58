// Reads what src/record/encoder.c and src/record/table.c write.

const FIRST_CHARACTER = 63;
const MORE_FOLLOWS = 32;
const [ORDER_END, ORDER_INSERT, ORDER_DROP] = [0, 2, 4];
const doubleBits = new DataView(new ArrayBuffer(8));

export function realOf(code) {
  const size = Math.abs(code);
  doubleBits.setUint32(0, Math.floor(size / 256));
  doubleBits.setUint32(4, (size % 256) * 2 ** 24);
  return code < 0 ? -doubleBits.getFloat64(0) : doubleBits.getFloat64(0);
}

export function figureOf(code) {
  const size = Math.abs(code);
  return Math.sign(code) * Number(`${(size % 90000) + 10000}e${Math.floor(size / 90000) - 300}`);
}

export const pointOf = (fields, at) => ({
  x: realOf(fields[at]),
  y: realOf(fields[at + 1]),
  z: realOf(fields[at + 2]),
});

export class Reader {
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  get hasMore() {
    return this.at < this.text.length;
  }

  count() {
    for (let count = 0, scale = 1; ; scale *= MORE_FOLLOWS) {
      const digit = this.text.charCodeAt(this.at++) - FIRST_CHARACTER;
      if (!(digit >= MORE_FOLLOWS)) return count + (digit || 0) * scale;
      count += (digit - MORE_FOLLOWS) * scale;
    }
  }

  signed() {
    const count = this.count();
    return count % 2 ? -(count + 1) / 2 : count / 2;
  }

  real() {
    return realOf(this.signed());
  }

  point() {
    return { x: this.real(), y: this.real(), z: this.real() };
  }

  list(length, read) {
    const items = [];
    while (items.length < length) items.push(read());
    return items;
  }

  // null stands for every layer.
  layers() {
    const count = this.count();
    return count ? this.list(count - 1, () => this.count()) : null;
  }
}

// Steps through one table of one clip. Its rows are changed in place.
export class TableReader {
  constructor(text, width, smoothCount) {
    this.reader = new Reader(text);
    this.width = width;
    this.smoothCount = smoothCount;
    this.rows = [];
    this.framesRead = 0;
  }

  advance(row, mask) {
    if (mask === 0 && row.isStill) return row;
    const { fields, steps } = row;
    const keepsSteps = mask >> this.smoothCount === 0;
    row.isStill = true;
    for (let i = 0; i < this.smoothCount; i++) {
      const change = steps[i] + ((mask >> i) & 1 ? this.reader.signed() : 0);
      fields[i] += change;
      steps[i] = keepsSteps ? change : 0;
      if (steps[i] !== 0) row.isStill = false;
    }
    for (let i = this.smoothCount; mask >> i; i++) {
      if ((mask >> i) & 1) fields[i] += this.reader.signed();
    }
    return row;
  }

  insert() {
    const { reader } = this;
    const [key, subkey] = [reader.count(), reader.count()];
    const fields = reader.list(this.width, () => reader.signed());
    return { key, subkey, fields, steps: new Array(this.smoothCount).fill(0), isStill: true };
  }

  next() {
    const previous = this.rows;
    const rows = [];
    let old = 0;
    for (let order = this.reader.count(); order !== ORDER_END; order = this.reader.count()) {
      if (order % 2) rows.push(this.advance(previous[old++], order >> 1));
      else if (order === ORDER_INSERT) rows.push(this.insert());
      else if (order === ORDER_DROP) old++;
      else for (let left = (order - ORDER_DROP) / 2; left > 0; left--) rows.push(this.advance(previous[old++], 0));
    }
    while (old < previous.length) rows.push(this.advance(previous[old++], 0));
    this.rows = rows;
    this.framesRead++;
    return rows;
  }
}
