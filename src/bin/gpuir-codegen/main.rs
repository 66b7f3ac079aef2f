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

use std::io::{self, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;

use protocol::{GREETING, Request, Wire, send};

/// It replaces `malloc` too, on which LLVM spends much of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Err(error) = serve() else { return ExitCode::SUCCESS };
    eprintln!("{GREETING}: {error}\nThis program is started by the other gpuir tools and takes no arguments.");
    ExitCode::FAILURE
}

fn serve() -> io::Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    send(&GREETING.to_owned(), &socket)?;
    shim::initialize();
    let ((sender, requests), incoming) = (mpsc::channel(), socket.try_clone()?);
    thread::Builder::new().spawn(move || listen(incoming, &sender))?;
    for request in requests {
        match request {
            Request::Compile(job) => send(&compile::compile(&job), &socket)?,
            Request::CompileHost(llvm_ir) => send(&host::compile(&llvm_ir), &socket)?,
            Request::Disassemble(code) => send(&disassemble::disassemble(&code), &socket)?,
            Request::Declare(intrinsic) => send(&shim::declare(&intrinsic), &socket)?,
        }
    }
    Ok(())
}

/// Passes requests on, and ends the process when the socket closes, even in the middle of a job.
fn listen(socket: UnixStream, requests: &Sender<Request>) -> ! {
    // `process::exit` would run LLVM's destructors while the other thread uses LLVM.
    unsafe extern "C" {
        safe fn _exit(status: i32) -> !;
    }
    let mut socket = BufReader::new(socket);
    loop {
        match Request::read(&mut socket) {
            Ok(request) => _ = requests.send(request),
            Err(error) => _exit((error.kind() != io::ErrorKind::UnexpectedEof).into()),
        }
    }
}
