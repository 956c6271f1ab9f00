const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  return crc;
});

/** The CRC that takes each byte's highest bit first, as POSIX and bzip2 do and zlib does not. */
export function forwardCrc(bytes: Uint8Array, start: number): number {
  let crc = start;
  for (let at = 0; at < bytes.length; at++) crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ bytes[at]];
  return crc;
}
