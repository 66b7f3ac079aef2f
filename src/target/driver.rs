//! Launches kernels through the CUDA driver or HIP, in this process. Unlike the C runtime, it returns each failure.

use std::ffi::{CStr, CString, OsString, c_char, c_int, c_uint, c_void};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::{env, process, ptr};

use libloading::os::unix::{Library, RTLD_NOW};
use rustc_hash::FxHashMap;

use super::Backend;
use super::search::folders_in_variables;

const VARIABLE: &str = "GPUIR_DRIVER";
const HIP_NAMES: [&str; 4] = ["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"];

const EVENT_DISABLE_TIMING: c_uint = 2;
const JIT_ERROR_LOG_BUFFER: c_int = 5;
const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: c_int = 6;
const FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES: c_int = 8;
const FUNC_NON_PORTABLE_CLUSTER_SIZE_ALLOWED: c_int = 14;
const LAUNCH_CLUSTER_DIMENSION: c_int = 4;
const MOST_PORTABLE_CLUSTER_BLOCKS: u32 = 8;

/// One of the driver's opaque pointers.
type Handle = usize;

#[repr(C)]
struct LaunchAttribute {
    id: c_int,
    padding: c_int,
    value: [c_uint; 16],
}

#[repr(C)]
struct LaunchConfig {
    grid: [c_uint; 3],
    block: [c_uint; 3],
    shared_bytes: c_uint,
    stream: Handle,
    attributes: *const LaunchAttribute,
    attribute_count: c_uint,
}

/// Calls CUDA's function or HIP's, which take the same arguments and return an error code.
macro_rules! call {
    ($driver:expr, $cuda:ident $(| $hip:ident)? ($($value:expr => $ty:ty),*)) => {{
        let names = [stringify!($cuda) $(, stringify!($hip))?];
        let name = names[if $driver.is_cuda { 0 } else { names.len() - 1 }];
        // SAFETY: each use states the parameters of the vendor's header, and passes pointers that outlive the call.
        unsafe {
            let function = $driver.symbol::<unsafe extern "C" fn($($ty),*) -> c_int>(name);
            function.and_then(|function| $driver.check(name, function($($value),*)))
        }
    }};
}

pub struct Driver {
    library: Library,
    is_cuda: bool,
    /// CUDA's primary contexts by device. They are shared with other libraries, and kept until the process ends.
    contexts: Mutex<FxHashMap<u32, Handle>>,
}

/// An object, with the driver's module for each context on which it has been launched. For HIP that is a device.
#[derive(Default)]
pub struct Modules(Mutex<Vec<Loaded>>);

struct Loaded {
    driver: &'static Driver,
    context: Handle,
    module: Handle,
    process: u32,
}

pub struct Launch<'a> {
    pub image: &'a [u8],
    pub kernel: &'a str,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: Option<[u32; 3]>,
    pub shared_bytes: u32,
    /// A parameter is the first bytes of its word.
    pub arguments: &'a mut [u128],
    /// With none, the current one.
    pub device: Option<u32>,
    pub stream: Handle,
    /// Streams whose work so far must come first.
    pub after: &'a [Handle],
}

fn open_library(is_cuda: bool) -> Result<Library, libloading::Error> {
    let root = folders_in_variables(&["ROCM_PATH"]).next().unwrap_or(PathBuf::from("/opt/rocm"));
    let names: Vec<OsString> = match env::var_os(VARIABLE).filter(|chosen| !chosen.is_empty()) {
        Some(chosen) => vec![chosen],
        None if is_cuda => vec!["libcuda.so.1".into()],
        None => HIP_NAMES.map(OsString::from).into_iter().chain([root.join("lib/libamdhip64.so").into()]).collect(),
    };
    // SAFETY: loading a driver runs only its initializers, which are meant for that.
    let open = |name: &OsString, flags| unsafe { Library::open(Some(name), RTLD_NOW | flags) };
    // The caller's arrays and streams belong to the copy that it has loaded.
    let mut opened =
        [libc::RTLD_NOLOAD, 0].into_iter().flat_map(|flags| names.iter().map(move |name| open(name, flags)));
    opened.find_map(Result::ok).map_or_else(|| open(&names[0], 0), Ok)
}

impl Driver {
    /// A failure is not remembered.
    pub fn of(backend: &dyn Backend) -> Result<&'static Driver, String> {
        static OPEN: Mutex<[Option<&Driver>; 2]> = Mutex::new([None; 2]);
        let (is_cuda, mut open) = (backend.driver() == "cuda", OPEN.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(driver) = open[usize::from(is_cuda)] {
            return Ok(driver);
        }
        let library = open_library(is_cuda).map_err(|why| {
            let vendor = backend.driver().to_uppercase();
            format!("cannot load the {vendor} driver: {why}; install it, or set {VARIABLE} to its path")
        })?;
        // A driver that has been called may have threads and exit handlers, so it is never unloaded.
        let driver: &Driver = Box::leak(Box::new(Driver { library, is_cuda, contexts: Mutex::default() }));
        call!(driver, cuInit | hipInit(0 => c_uint))?;
        Ok(*open[usize::from(is_cuda)].insert(driver))
    }

    /// # Safety
    /// `T` must be the function's type.
    unsafe fn symbol<T: Copy>(&self, name: &str) -> Result<T, String> {
        // SAFETY: as above, and the library stays loaded.
        let found = unsafe { self.library.get::<T>(name.as_bytes()) };
        found.map(|function| *function).map_err(|_| format!("the driver has no {name}; it may be too old"))
    }

    fn check(&self, call: &str, code: c_int) -> Result<(), String> {
        if code == 0 {
            return Ok(());
        }
        let describe = |cuda, hip| {
            let mut text: *const c_char = ptr::null();
            // SAFETY: these are the headers' types, and each function gives a static string or none.
            unsafe {
                match self.is_cuda {
                    true => {
                        _ = self.symbol::<unsafe extern "C" fn(c_int, *mut *const c_char) -> c_int>(cuda).ok()?(
                            code, &mut text,
                        )
                    }
                    false => text = self.symbol::<unsafe extern "C" fn(c_int) -> *const c_char>(hip).ok()?(code),
                }
                (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
            }
        };
        let text = describe("cuGetErrorString", "hipGetErrorString").unwrap_or("unknown error".into());
        let name = describe("cuGetErrorName", "hipGetErrorName").unwrap_or("no name".into());
        Err(format!("{call} failed: {text} ({name}, {code})"))
    }

    /// Zero if CUDA has none.
    fn current(&self) -> Result<Handle, String> {
        let (mut context, mut device): (Handle, c_int) = (0, 0);
        match self.is_cuda {
            true => call!(self, cuCtxGetCurrent(&mut context => *mut Handle)).map(|()| context),
            false => call!(self, hipGetDevice(&mut device => *mut c_int)).map(|()| device as Handle),
        }
    }

    fn context_of(&self, device: Option<u32>) -> Result<Handle, String> {
        let ordinal = match (device, self.current()?) {
            (Some(ordinal), _) if !self.is_cuda => return Ok(ordinal as Handle),
            (None, current) if current != 0 || !self.is_cuda => return Ok(current),
            _ => device.unwrap_or(0),
        };
        let mut contexts = self.contexts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&context) = contexts.get(&ordinal) {
            return Ok(context);
        }
        let (mut handle, mut context): (c_int, Handle) = (0, 0);
        call!(self, cuDeviceGet(&mut handle => *mut c_int, ordinal as c_int => c_int))?;
        call!(self, cuDevicePrimaryCtxRetain(&mut context => *mut Handle, handle => c_int))?;
        contexts.insert(ordinal, context);
        Ok(context)
    }

    /// What the caller had current is put back after it.
    fn within(&self, context: Handle, work: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
        let switch = |context: Handle| match self.is_cuda {
            true => call!(self, cuCtxSetCurrent(context => Handle)),
            false => call!(self, hipSetDevice(context as c_int => c_int)),
        };
        match self.current()? {
            before if before == context => work(),
            before => switch(context).and_then(|()| work().and(switch(before))),
        }
    }

    fn load(&self, image: &[u8]) -> Result<Handle, String> {
        // PTX is read up to a zero.
        let (image, mut module): (_, Handle) = ([image, &[0]].concat(), 0);
        if !self.is_cuda {
            return call!(self, hipModuleLoadData(&mut module => *mut Handle, image.as_ptr() => *const u8))
                .map(|()| module);
        }
        let mut log = [0u8; 8192];
        let mut options = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr(), ptr::without_provenance_mut(log.len() - 1)];
        let loaded = call!(self, cuModuleLoadDataEx(
            &mut module => *mut Handle, image.as_ptr() => *const u8, 2 => c_uint,
            options.as_mut_ptr() => *mut c_int, values.as_mut_ptr() => *mut *mut u8
        ));
        let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
        loaded.map(|()| module).map_err(|why| format!("{why}\n{log}").trim_end().to_owned())
    }

    fn order(&self, earlier: Handle, later: Handle) -> Result<(), String> {
        let mut event: Handle = 0;
        call!(self, cuEventCreate | hipEventCreateWithFlags(&mut event => *mut Handle, EVENT_DISABLE_TIMING => c_uint))?;
        let ordered = call!(self, cuEventRecord | hipEventRecord(event => Handle, earlier => Handle)).and_then(
            |()| call!(self, cuStreamWaitEvent | hipStreamWaitEvent(later => Handle, event => Handle, 0 => c_uint)),
        );
        ordered.and(call!(self, cuEventDestroy_v2 | hipEventDestroy(event => Handle)))
    }

    /// # Safety
    /// The arguments must suit the kernel, and the streams must be this driver's.
    pub unsafe fn launch(&'static self, modules: &Modules, launch: Launch) -> Result<(), String> {
        let context = self.context_of(launch.device)?;
        let name = CString::new(launch.kernel).map_err(|why| why.to_string())?;
        self.within(context, || {
            let (module, mut function): (_, Handle) = (modules.on(self, context, launch.image)?, 0);
            call!(self, cuModuleGetFunction | hipModuleGetFunction(
                &mut function => *mut Handle, module => Handle, name.as_ptr() => *const c_char
            ))?;
            let mut others = launch.after.iter().filter(|&&other| other != launch.stream);
            others.try_for_each(|&other| self.order(other, launch.stream))?;
            // Drivers refuse an empty grid.
            if launch.grid.contains(&0) { Ok(()) } else { self.start(function, launch) }
        })
    }

    fn start(&self, function: Handle, launch: Launch) -> Result<(), String> {
        let Launch { grid, block, shared_bytes, stream, .. } = launch;
        let allow = |what, value| call!(self, cuFuncSetAttribute(function => Handle, what => c_int, value => c_int));
        // A kernel must opt in to more than 48 KiB in all.
        if self.is_cuda && shared_bytes > 0 {
            allow(FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes as c_int)?;
        }
        let mut pointers: Vec<*mut c_void> =
            launch.arguments.iter_mut().map(|word| ptr::from_mut(word).cast()).collect();
        let (parameters, extra) = (pointers.as_mut_ptr(), ptr::null_mut());
        let Some(cluster) = launch.cluster else {
            return call!(self, cuLaunchKernel | hipModuleLaunchKernel(
                function => Handle, grid[0] => c_uint, grid[1] => c_uint, grid[2] => c_uint,
                block[0] => c_uint, block[1] => c_uint, block[2] => c_uint, shared_bytes => c_uint,
                stream => Handle, parameters => *mut *mut c_void, extra => *mut *mut c_void
            ));
        };
        if cluster.iter().product::<u32>() > MOST_PORTABLE_CLUSTER_BLOCKS {
            allow(FUNC_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1)?;
        }
        let mut attribute = LaunchAttribute { id: LAUNCH_CLUSTER_DIMENSION, padding: 0, value: [0; 16] };
        attribute.value[..3].copy_from_slice(&cluster);
        let config = LaunchConfig { grid, block, shared_bytes, stream, attributes: &attribute, attribute_count: 1 };
        call!(self, cuLaunchKernelEx(
            &config => *const LaunchConfig, function => Handle, parameters => *mut *mut c_void, extra => *mut *mut c_void
        ))
    }
}

impl Modules {
    fn on(&self, driver: &'static Driver, context: Handle, image: &[u8]) -> Result<Handle, String> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = all.iter().find(|loaded| loaded.context == context) {
            return Ok(loaded.module);
        }
        let module = driver.load(image)?;
        all.push(Loaded { driver, context, module, process: process::id() });
        Ok(module)
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // A driver does not survive `fork`.
        if self.process == process::id() {
            _ = self.driver.within(self.context, || {
                // One of its kernels may still be queued.
                call!(self.driver, cuCtxSynchronize | hipDeviceSynchronize())?;
                call!(self.driver, cuModuleUnload | hipModuleUnload(self.module => Handle))
            });
        }
    }
}
