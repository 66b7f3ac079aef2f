//! The messages between the library and `gpuir-codegen`.
//!
//! The worker includes this file as a module of its own, so it uses only `std`. A message is its fields in order;
//! numbers are little-endian, and a string or list follows its length.

use std::io::{self, Read, Write};

/// The worker's first message. A worker of another version is refused.
/// The part after `+` is a digest of this file and of the worker's sources.
pub const GREETING: &str = concat!("gpuir-codegen ", env!("CARGO_PKG_VERSION"), "+", env!("GPUIR_WORKER_BUILD"));

/// A value that can cross the connection.
pub trait Wire: Sized {
    fn write(&self, to: &mut dyn Write) -> io::Result<()>;
    fn read(from: &mut dyn Read) -> io::Result<Self>;
}

macro_rules! messages {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Wire for $name {
            fn write(&self, to: &mut dyn Write) -> io::Result<()> {
                $(self.$field.write(to)?;)*
                Ok(())
            }

            fn read(from: &mut dyn Read) -> io::Result<Self> {
                Ok(Self { $($field: Wire::read(from)?,)* })
            }
        }
    )*};
}

messages! {
    /// What to generate code for.
    #[derive(Default, PartialEq)]
    struct Machine {
        triple: String,
        chip: String,
        features: String,
        opt_level: u32,
    }

    /// An integer with a name: a module flag or a constant.
    struct Setting {
        name: String,
        value: u32,
    }

    /// Bitcode that is linked only if the module calls into it.
    struct DeviceLibrary {
        /// The functions that call for the library. A final `*` matches any ending.
        symbols: Vec<String>,
        /// Where it is, or the error to report if it is needed.
        path: Result<String, String>,
    }

    /// One module to compile.
    #[derive(Default)]
    struct Job {
        machine: Machine,
        llvm_ir: String,
        emit: Emit,
        module_flags: Vec<Setting>,
        link_files: Vec<String>,
        device_libraries: Vec<DeviceLibrary>,
        /// Values for the constants that are still only declared after linking.
        constants: Vec<Setting>,
        /// The wave-size feature for functions whose own feature list, which overrides the machine's, has none.
        wave_feature: String,
        /// LLVM IR of functions that take the place of the device libraries' own.
        mended_functions: String,
        /// The answers to libdevice's `__nvvm_reflect`.
        reflections: Vec<Setting>,
        has_fast_math: bool,
        flushes_denormals: bool,
        /// The object cannot ask for a stack whose size is known only at run time.
        has_static_stack: bool,
        /// They stay in force, so the worker is not used again.
        llvm_options: Vec<String>,
    }

    /// A call of an intrinsic by its name.
    struct IntrinsicUse {
        name: String,
        /// The function type of the call, as LLVM IR.
        signature: String,
    }

    /// How LLVM declares an intrinsic. Types and attributes are LLVM IR.
    struct IntrinsicDeclaration {
        /// With its overloads. Empty if no overload fits the call.
        name: String,
        /// That of the result, then those of the parameters, then `...` if more arguments may follow.
        types: Vec<String>,
        /// Those of the function, the result and each parameter.
        attributes: Vec<String>,
    }

    /// Bytes to decode.
    struct MachineCode {
        machine: Machine,
        bytes: Vec<u8>,
    }

    /// So many bytes of machine code, as assembly.
    struct Instruction {
        size: u32,
        text: String,
    }

    /// The result of a job.
    struct Compiled {
        object: Vec<u8>,
        warnings: Vec<String>,
        /// The functions that the optimized module calls and does not define.
        undefined: Vec<String>,
    }
}

impl DeviceLibrary {
    pub fn provides(&self, function: &str) -> bool {
        let matches =
            |symbol: &String| symbol.strip_suffix('*').map_or(symbol == function, |it| function.starts_with(it));
        self.symbols.iter().any(matches)
    }
}

/// The form of a job's result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Emit {
    #[default]
    Bitcode,
    Assembly,
    /// Assembled and linked as a shared object.
    CodeObject,
}

pub enum Request {
    /// Answered with `Result<Compiled, String>`.
    Compile(Box<Job>),
    /// Answered with `Result<IntrinsicDeclaration, String>`.
    Declare(IntrinsicUse),
    /// LLVM IR for this machine's processor. Answered with `Result<Vec<u8>, String>`, an object file.
    CompileHost(String),
    /// Answered with `Result<Vec<Instruction>, String>`.
    Disassemble(MachineCode),
}

impl Wire for Request {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Compile(job) => write_variant(1, &**job, to),
            Self::Declare(intrinsic) => write_variant(2, intrinsic, to),
            Self::CompileHost(llvm_ir) => write_variant(3, llvm_ir, to),
            Self::Disassemble(code) => write_variant(4, code, to),
        }
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        Ok(match u32::read(from)? {
            1 => Self::Compile(Job::read(from)?.into()),
            2 => Self::Declare(Wire::read(from)?),
            3 => Self::CompileHost(Wire::read(from)?),
            4 => Self::Disassemble(Wire::read(from)?),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        })
    }
}

impl Wire for Emit {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        (*self as u32).write(to)
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        let variants = [Self::Bitcode, Self::Assembly, Self::CodeObject];
        variants.get(u32::read(from)? as usize).copied().ok_or(io::ErrorKind::InvalidData.into())
    }
}

impl<T: Wire> Wire for Result<T, String> {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        match self {
            Ok(value) => write_variant(0, value, to),
            Err(message) => write_variant(1, message, to),
        }
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        Ok(if u32::read(from)? == 0 { Ok(T::read(from)?) } else { Err(String::read(from)?) })
    }
}

impl Wire for u32 {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        to.write_all(&self.to_le_bytes())
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        let mut bytes = [0; 4];
        from.read_exact(&mut bytes)?;
        Ok(Self::from_le_bytes(bytes))
    }
}

impl Wire for bool {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        u32::from(*self).write(to)
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        Ok(u32::read(from)? != 0)
    }
}

impl Wire for Vec<u8> {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        write_bytes(self, to)
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        let mut bytes = vec![0; u32::read(from)? as usize];
        from.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Wire for String {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        write_bytes(self.as_bytes(), to)
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        Self::from_utf8(Wire::read(from)?).map_err(io::Error::other)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, to: &mut dyn Write) -> io::Result<()> {
        write_length(self.len(), to)?;
        self.iter().try_for_each(|item| item.write(to))
    }

    fn read(from: &mut dyn Read) -> io::Result<Self> {
        (0..u32::read(from)?).map(|_| T::read(from)).collect()
    }
}

fn write_variant(tag: u32, value: &impl Wire, to: &mut dyn Write) -> io::Result<()> {
    tag.write(to)?;
    value.write(to)
}

fn write_length(length: usize, to: &mut dyn Write) -> io::Result<()> {
    u32::try_from(length).map_err(io::Error::other)?.write(to)
}

fn write_bytes(bytes: &[u8], to: &mut dyn Write) -> io::Result<()> {
    write_length(bytes.len(), to)?;
    to.write_all(bytes)
}

/// Writes a whole message.
pub fn send(message: &impl Wire, to: impl Write) -> io::Result<()> {
    let mut buffered = io::BufWriter::new(to);
    message.write(&mut buffered)?;
    buffered.flush()
}
