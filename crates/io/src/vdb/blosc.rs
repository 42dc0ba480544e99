//! Blosc's chunks, as OpenVDB makes them: blocks whose bytes are shuffled, and then packed by LZ4.

const HEADER_LENGTH: usize = 16;
const IS_SHUFFLED: u8 = 0x01;
const IS_COPIED: u8 = 0x02;
const IS_BIT_SHUFFLED: u8 = 0x04;
const IS_UNSPLIT: u8 = 0x10;
/// In the top three bits of the flags.
const LZ4: u8 = 1;

/// The bytes in a chunk, unless it is damaged, has other than `length` of them, or uses what OpenVDB never does.
pub(super) fn unpack(chunk: &[u8], length: usize) -> Option<Vec<u8>> {
    let &[_, _, flags, width] = chunk.first_chunk()?;
    let (width, block_length) = (usize::from(width), number(chunk, 8)?);
    if number(chunk, 4)? != length {
        return None;
    }
    if flags & IS_COPIED != 0 || length == 0 {
        return Some(chunk.get(HEADER_LENGTH..)?.get(..length)?.into());
    }
    if flags >> 5 != LZ4 || flags & IS_BIT_SHUFFLED != 0 || width == 0 || block_length == 0 {
        return None;
    }

    let mut bytes = vec![0; length];
    for (index, block) in bytes.chunks_mut(block_length).enumerate() {
        // A large block is packed as one stream for each byte of its numbers.
        let is_split = flags & IS_UNSPLIT == 0 && block.len() == block_length && width <= 16;
        let streams = if is_split && block_length / width >= 128 { width } else { 1 };
        let mut packed = chunk.get(number(chunk, HEADER_LENGTH + 4 * index)?..)?;
        for stream in block.chunks_mut(block.len() / streams) {
            packed = unpack_stream(packed, stream)?;
        }
        if flags & IS_SHUFFLED != 0 {
            unshuffle(block, width);
        }
    }
    Some(bytes)
}

/// Fills a stream, and gives the bytes that follow it.
fn unpack_stream<'a>(bytes: &'a [u8], stream: &mut [u8]) -> Option<&'a [u8]> {
    let (packed, rest) = bytes.get(4..)?.split_at_checked(number(bytes, 0)?)?;
    if packed.len() == stream.len() {
        stream.copy_from_slice(packed);
    } else if lz4_flex::block::decompress_into(packed, stream).ok()? != stream.len() {
        return None;
    }
    Some(rest)
}

/// Shuffling puts the first byte of every number first, then every second byte, and so on.
fn unshuffle(block: &mut [u8], width: usize) {
    let (shuffled, count) = (block.to_vec(), block.len() / width);
    for (index, number) in block.chunks_exact_mut(width).enumerate() {
        number.iter_mut().enumerate().for_each(|(place, byte)| *byte = shuffled[place * count + index]);
    }
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
