//! The worker that turns LLVM IR into bitcode, assembly or code objects, and the only program that links LLVM.
//!
//! It is a process of its own because LLVM aborts on some inputs and lld is not re-entrant. The library starts it with
//! a socket as standard input, and it answers requests there until the socket closes.

mod compile;
mod disassemble;
mod host;
#[path = "../../target/worker/protocol.rs"]
mod protocol;
mod shim;

use std::io::{self, BufRead, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;

use protocol::{GREETING, Request, Wire, send};

fn main() -> ExitCode {
    let Err(error) = serve() else { return ExitCode::SUCCESS };
    eprintln!("{GREETING}: {error}\nThis program is started by the other gpuir tools and takes no arguments.");
    ExitCode::FAILURE
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    send(&GREETING.to_owned(), &socket)?;
    shim::initialize();
    let mut requests = BufReader::new(&socket);
    while !requests.fill_buf()?.is_empty() {
        match Request::read(&mut requests)? {
            Request::Describe(machine) => send(&shim::describe(&machine), &socket)?,
            Request::Compile(job) => send(&compile::compile(&job), &socket)?,
            Request::CompileHost(llvm_ir) => send(&host::compile(&llvm_ir), &socket)?,
            Request::Disassemble(code) => send(&disassemble::disassemble(&code), &socket)?,
            Request::Declare(intrinsic) => send(&shim::declare(&intrinsic), &socket)?,
        }
    }
    Ok(())
}
