//! Writes GGUF, llama.cpp's file format: a header, metadata, a list of tensors, then their numbers.

use std::io::{self, Write};

const VERSION: u32 = 3;
const ALIGNMENT: usize = 32;
const F32_TENSOR: u32 = 0;

pub enum Field<'a> {
    Unsigned(u32),
    Signed(i32),
    Float(f32),
    Flag(bool),
    Text(&'a str),
    /// Not empty, and all of one kind.
    List(Vec<Field<'a>>),
}

pub struct Tensor {
    pub name: String,
    /// Outermost first, as in PyTorch.
    pub shape: Vec<usize>,
    /// Little-endian `f32`s.
    pub bytes: Vec<u8>,
}

pub fn write(
    file: &mut impl Write,
    metadata: &[(&str, Field)],
    tensors: &[Tensor],
) -> io::Result<()> {
    let mut head = b"GGUF".to_vec();
    head.extend(VERSION.to_le_bytes());
    push_size(&mut head, tensors.len());
    push_size(&mut head, metadata.len());
    for (key, field) in metadata {
        Field::Text(key).push_to(&mut head);
        head.extend(field.kind().to_le_bytes());
        field.push_to(&mut head);
    }
    let mut offset = 0;
    for Tensor { name, shape, bytes } in tensors {
        Field::Text(name).push_to(&mut head);
        head.extend((shape.len() as u32).to_le_bytes());
        shape.iter().rev().for_each(|&size| push_size(&mut head, size));
        head.extend(F32_TENSOR.to_le_bytes());
        push_size(&mut head, offset);
        offset += bytes.len().next_multiple_of(ALIGNMENT);
    }
    for part in [&head].into_iter().chain(tensors.iter().map(|tensor| &tensor.bytes)) {
        file.write_all(part)?;
        file.write_all(&[0; ALIGNMENT][..part.len().next_multiple_of(ALIGNMENT) - part.len()])?;
    }
    Ok(())
}

impl Field<'_> {
    fn kind(&self) -> u32 {
        match self {
            Self::Unsigned(_) => 4,
            Self::Signed(_) => 5,
            Self::Float(_) => 6,
            Self::Flag(_) => 7,
            Self::Text(_) => 8,
            Self::List(_) => 9,
        }
    }

    fn push_to(&self, bytes: &mut Vec<u8>) {
        match self {
            Self::Unsigned(number) => bytes.extend(number.to_le_bytes()),
            Self::Signed(number) => bytes.extend(number.to_le_bytes()),
            Self::Float(number) => bytes.extend(number.to_le_bytes()),
            Self::Flag(flag) => bytes.push(u8::from(*flag)),
            Self::Text(text) => {
                push_size(bytes, text.len());
                bytes.extend(text.as_bytes());
            }
            Self::List(items) => {
                bytes.extend(items[0].kind().to_le_bytes());
                push_size(bytes, items.len());
                items.iter().for_each(|item| item.push_to(bytes));
            }
        }
    }
}

fn push_size(bytes: &mut Vec<u8>, size: usize) {
    bytes.extend((size as u64).to_le_bytes());
}
