// Parquet has no type for durations or categoricals. Writers built on Arrow (pandas, polars, R's arrow) store plain
// integers and text, and put the true types in a FlatBuffer, laid out by Arrow's Message.fbs and Schema.fbs.
import { decodeBase64 } from "../../wasm/base64.ts";

interface ArrowField {
  /** Of a duration. */
  readonly ticksPerSecond?: number;
  readonly isDictionary: boolean;
}

/** Positions among the members of the tables Message, Schema, Field and Duration. */
const [MESSAGE_HEADER, SCHEMA_FIELDS, FIELD_TYPE_ID, FIELD_TYPE, FIELD_DICTIONARY, DURATION_UNIT] = [
  2, 1, 2, 3, 4, 0,
];
const DURATION = 18;
const MILLISECONDS = 1;

/** The fields in order, from the metadata under the key "ARROW:schema". */
export function readArrowFields(base64: string): ArrowField[] {
  const bytes = decodeBase64(base64);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const follow = (at: number) => at + view.getUint32(at, true);
  /** Where a table keeps a member, or 0 if the member has its default. */
  const member = (table: number, position: number) => {
    const offsets = table - view.getInt32(table, true);
    const entry = 4 + 2 * position;
    const offset = entry < view.getUint16(offsets, true) ? view.getUint16(offsets + entry, true) : 0;
    return offset && table + offset;
  };

  // The message follows its length, which newer writers precede with a marker of −1.
  const message = follow(view.getInt32(0, true) === -1 ? 8 : 4);
  const list = follow(member(follow(member(message, MESSAGE_HEADER)), SCHEMA_FIELDS));
  const fields: ArrowField[] = [];
  for (let index = 0; index < view.getUint32(list, true); index++) {
    const field = follow(list + 4 + 4 * index);
    const isDictionary = member(field, FIELD_DICTIONARY) !== 0;
    if (bytes[member(field, FIELD_TYPE_ID)] === DURATION) {
      const unit = member(follow(member(field, FIELD_TYPE)), DURATION_UNIT);
      fields.push({ isDictionary, ticksPerSecond: 1000 ** (unit ? bytes[unit] : MILLISECONDS) });
    } else fields.push({ isDictionary });
  }
  return fields;
}
