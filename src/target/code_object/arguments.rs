//! A kernel's parameters, and what an object that gpuir built says of their origin.

use serde_json::Value;

use super::Kernel;

/// One parameter of a compiled kernel: one entry of the array that a launch passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// In bytes, from the start of the kernel's parameters.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
    /// In the llvm dialect, such as `!llvm.ptr` or `i64`.
    pub ty: Option<String>,
    /// The argument of the kernel as it was written.
    pub source: Option<ArgumentSource>,
}

/// Where an [`Argument`] comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArgumentSource {
    /// Its position among the written arguments.
    pub index: usize,
    /// Without its `%`.
    pub name: Option<String>,
    /// Such as `memref<?xf32>`.
    pub ty: String,
    /// The part of a memref: `allocated`, `aligned`, `offset`, `sizes[N]`, `strides[N]`, `rank` or `descriptor`.
    pub field: Option<String>,
}

/// `description` is the contents of [`SYMBOL`](crate::target::signature::SYMBOL). What does not fit is passed over.
pub(super) fn describe(kernels: &mut [Kernel], description: &[u8]) {
    let Ok(Value::Object(mut described)) = serde_json::from_slice(description) else { return };
    let (text, items) = (|it: &Value| it.as_str().map(String::from), |it: &Value| it.as_array().map_or(0, Vec::len));
    let number = |it: &Value| u32::try_from(it.as_u64()?).ok();
    // Each parameter repeats its argument's type, which a damaged file must not multiply without end.
    let mut room = description.len().saturating_mul(256);
    for kernel in kernels {
        let Some(own) = described.remove(&*String::from_utf8_lossy(&kernel.name)) else { continue };
        kernel.launch.threads = kernel.launch.threads.or(number(&own[0]));
        kernel.launch.dynamic_shared_memory = number(&own[1]).unwrap_or(0);
        let written = own[2].as_array().map_or(&[][..], Vec::as_slice);
        if written.iter().map(|argument| items(&argument[2])).sum::<usize>() != kernel.arguments.len() {
            continue;
        }
        let parameters = written.iter().enumerate().flat_map(|(index, argument)| {
            argument[2].as_array().into_iter().flatten().map(move |parameter| (index, argument, parameter))
        });
        for (known, (index, argument, parameter)) in kernel.arguments.iter_mut().zip(parameters) {
            let (name, ty) = (text(&argument[0]), text(&argument[1]).unwrap_or_default());
            let Some(left) = room.checked_sub(ty.len() + name.as_ref().map_or(0, String::len)) else { return };
            room = left;
            known.ty = text(&parameter[1]);
            known.source = Some(ArgumentSource { index, name, ty, field: text(&parameter[0]) });
        }
    }
}
