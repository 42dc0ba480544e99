//! Reads a glTF accessor, trusting none of its counts or offsets. The library's own reader panics on wrong ones.

use gltf::Accessor;
use gltf::accessor::DataType;
use gltf::accessor::sparse::IndexType;
use gltf::buffer::View;

/// The numbers of each element in turn. `None` if they aren't all there.
///
/// With `is_share`, whole numbers run from 0 to 1, or from −1 if they have a sign.
pub(super) fn numbers(accessor: &Accessor<'_>, buffers: &[Vec<u8>], is_share: bool) -> Option<Vec<f64>> {
    let (ty, width, count) = (accessor.data_type(), accessor.dimensions().multiplicity(), accessor.count());
    let mut numbers = match accessor.view() {
        Some(view) => stored(&view, accessor.offset(), [count, width], ty, buffers)?,
        // Zeros stand for a list that is as long as some stored one.
        None => buffers.iter().any(|buffer| count <= buffer.len()).then(|| vec![0.0; count * width])?,
    };
    if let Some(sparse) = accessor.sparse() {
        let (indices, values) = (sparse.indices(), sparse.values());
        let index_type = match indices.index_type() {
            IndexType::U8 => DataType::U8,
            IndexType::U16 => DataType::U16,
            IndexType::U32 => DataType::U32,
        };
        let indices = stored(&indices.view(), indices.offset(), [sparse.count(), 1], index_type, buffers)?;
        let values = stored(&values.view(), values.offset(), [sparse.count(), width], ty, buffers)?;
        for (&index, value) in indices.iter().zip(values.chunks(width)) {
            numbers.chunks_mut(width).nth(index as usize)?.copy_from_slice(value);
        }
    }
    let whole = match ty {
        DataType::I8 => i8::MAX.into(),
        DataType::U8 => u8::MAX.into(),
        DataType::I16 => i16::MAX.into(),
        DataType::U16 => u16::MAX.into(),
        DataType::U32 | DataType::F32 => return Some(numbers),
    };
    numbers.iter_mut().filter(|_| is_share).for_each(|number| *number = f64::max(*number / f64::max(whole, 1.0), -1.0));
    Some(numbers)
}

fn stored(
    view: &View<'_>,
    offset: usize,
    [count, width]: [usize; 2],
    ty: DataType,
    buffers: &[Vec<u8>],
) -> Option<Vec<f64>> {
    let bytes = buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())?.get(offset..)?;
    let (size, stride) = (width * ty.size(), view.stride().unwrap_or(width * ty.size()));
    let bytes =
        bytes.get(..count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?).filter(|_| stride >= size)?;
    let number = |bytes: &[u8]| match (ty, bytes) {
        (DataType::I8, &[byte]) => f64::from(byte.cast_signed()),
        (DataType::I16, &[low, high]) => i16::from_le_bytes([low, high]).into(),
        (DataType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0.0, |whole, &byte| 256.0 * whole + f64::from(byte)),
    };
    Some(bytes.chunks(stride).flat_map(|element| element[..size].chunks(ty.size()).map(number)).collect())
}
