import { deflateSync } from "node:zlib";
import Pbf from "pbf";

const ELEMENTS_A_BLOCK = 8000;
const MEMBER_TYPES = ["node", "way", "relation"];

function message(write) {
  const pbf = new Pbf();
  write(pbf);
  return pbf.finish();
}

const deltas = (numbers) => numbers.map((number, at) => number - (numbers[at - 1] ?? 0));

export function fileBlock(type, content) {
  const blob = message((pbf) => {
    pbf.writeVarintField(2, content.length);
    pbf.writeBytesField(3, deflateSync(content));
  });
  const header = message((pbf) => {
    pbf.writeStringField(1, type);
    pbf.writeVarintField(3, blob.length);
  });
  return Buffer.concat([Buffer.from([0, 0, 0, header.length]), header, blob]);
}

/** Elements of one type. */
export function dataBlock(elements) {
  const strings = new Map([["", 0]]);
  const indexOf = (text) => strings.get(text) ?? strings.set(text, strings.size).get(text);
  const dense = (pbf) => {
    pbf.writePackedSVarint(1, deltas(elements.map(({ id }) => id)));
    pbf.writePackedSVarint(8, deltas(elements.map(({ lat }) => Math.round(lat * 1e7))));
    pbf.writePackedSVarint(9, deltas(elements.map(({ lon }) => Math.round(lon * 1e7))));
    pbf.writePackedVarint(
      10,
      elements.flatMap(({ tags = {} }) => [...Object.entries(tags).flat().map(indexOf), 0]),
    );
  };
  const wayOrRelation = ({ id, tags = {}, refs, members }) =>
    message((pbf) => {
      pbf.writeVarintField(1, id);
      pbf.writePackedVarint(2, Object.keys(tags).map(indexOf));
      pbf.writePackedVarint(3, Object.values(tags).map(indexOf));
      if (refs) return pbf.writePackedSVarint(8, deltas(refs));
      pbf.writePackedVarint(
        8,
        members.map(({ role }) => indexOf(role)),
      );
      pbf.writePackedSVarint(9, deltas(members.map(({ ref }) => ref)));
      pbf.writePackedVarint(
        10,
        members.map(({ type }) => MEMBER_TYPES.indexOf(type)),
      );
    });
  const group = message((pbf) => {
    if (elements[0].type === "node") pbf.writeBytesField(2, message(dense));
    else for (const element of elements) pbf.writeBytesField(element.refs ? 3 : 4, wayOrRelation(element));
  });
  const table = message((pbf) => {
    for (const text of strings.keys()) pbf.writeStringField(1, text);
  });
  return message((pbf) => {
    pbf.writeBytesField(1, table);
    pbf.writeBytesField(2, group);
  });
}

/** An OpenStreetMap PBF file of these elements, in the order given. */
export function osmPbf(elements) {
  const header = message((pbf) => {
    for (const feature of ["OsmSchema-V0.6", "DenseNodes"]) pbf.writeStringField(4, feature);
  });
  const blocks = [fileBlock("OSMHeader", header)];
  let batch = [];
  for (const element of elements) {
    if (batch.length === ELEMENTS_A_BLOCK || (batch[0] && batch[0].type !== element.type)) {
      blocks.push(fileBlock("OSMData", dataBlock(batch)));
      batch = [];
    }
    batch.push(element);
  }
  return Buffer.concat(batch.length > 0 ? [...blocks, fileBlock("OSMData", dataBlock(batch))] : blocks);
}
