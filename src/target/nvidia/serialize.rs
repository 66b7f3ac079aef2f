//! Compiles for NVIDIA chips: bitcode and PTX with LLVM, cubin and fatbin with NVIDIA's tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Nvidia, narrow_stores};
use crate::dialects::nvvm::target::NvvmTarget;
use crate::ir::{Attr, NamedAttr};
use crate::target::cache::{self, Key};
use crate::target::chips::{Chip, Resolved};
use crate::target::nvidia::NVPTX;
use crate::target::scratch::{ScratchFile, run_tool};
use crate::target::search::{Search, data_folder, folders_in_variables};
use crate::target::serialize::{self, ObjectFormat, SerializeOptions, Serialized};
use crate::target::worker::protocol::Setting;

const ROOT_VARIABLES: [&str; 3] = ["CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"];

/// The one argument in `opts` that is for `fatbinary` and not for `ptxas`.
const FATBIN_32_BIT: &str = "-32";
/// CUDA 13's, which `utils/setup` puts beside that of CUDA 12. It is the second choice because it has dropped the old
/// chips, and its cubins need a recent driver.
const NEWER_PTXAS: &str = "ptxas-13";

pub fn serialize(target: &NvvmTarget, llvm_ir: &str, options: &SerializeOptions) -> Result<Serialized, String> {
    let resolved = Resolved::of_target(target, &NVPTX).map_err(|fault| fault.to_string())?;
    let mut job = serialize::job(&Nvidia, target, &resolved, llvm_ir, &libdevice_search(options), options)?;
    (job.has_fast_math, job.flushes_denormals) =
        (target.has_flag("fast"), target.has_flag("fast") || target.has_flag("ftz"));
    let answers = [
        ("__CUDA_FTZ", job.flushes_denormals),
        ("__CUDA_PREC_SQRT", !job.has_fast_math),
        ("__CUDA_PREC_DIV", !job.has_fast_math),
    ];
    job.reflections = answers.map(|(name, holds)| Setting { name: name.into(), value: holds.into() }).into();
    let tool_arguments = [&options.tool_arguments[..], target.ptxas_options()].concat();
    let files_read = serialize::files_read(&job);
    let compiled = serialize::compile(job, options, &Nvidia, &tool_arguments)?;
    let (format, warnings) = (options.format, compiled.warnings);
    let is_ptx = format == ObjectFormat::Assembly || format.is_executable();
    let object = if is_ptx { narrow_stores::mend(&compiled.object) } else { compiled.object };
    // The driver compiles PTX at this level.
    let level = NamedAttr::new("O", Attr::i32(target.opt_level().into()));
    let properties = (format == ObjectFormat::Assembly).then_some(level).into_iter().collect();
    let mut serialized =
        Serialized { format, properties, object, kernels: None, files_read, tool_log: String::new(), warnings };
    if options.format.is_executable() {
        assemble_once(target, options, &mut serialized)?;
    }
    Ok(serialized)
}

/// Puts the binary in the place of the PTX. One from the cache adds no tool to the files that were read.
fn assemble_once(target: &NvvmTarget, options: &SerializeOptions, serialized: &mut Serialized) -> Result<(), String> {
    let ptx = serialized.object.clone();
    let key = || {
        let find = |tool| find_tool(tool, options.toolkit.as_deref()).unwrap_or_default();
        let [ptxas, fatbinary] = ["ptxas", "fatbinary"].map(find);
        let key = Key::default().installed(&ptxas).installed(&ptxas.with_file_name(NEWER_PTXAS)).installed(&fatbinary);
        let arguments =
            (&options.tool_arguments, target.ptxas_options(), options.reports_spills, options.has_line_tables);
        key.value(&format!("{:?}", (target.chip(), target.opt_level(), options.format, arguments)))?.value(&ptx)
    };
    let make = || {
        let binary = assemble(target, options, serialized).map_err(|log| quote_ptx(log, &ptx))?;
        Ok(vec![binary, std::mem::take(&mut serialized.tool_log).into_bytes()])
    };
    let mut made = cache::get_or_make::<Vec<Vec<u8>>>(options.cache.as_deref(), key, make)?.into_iter();
    serialized.object = made.next().unwrap_or_default();
    serialized.tool_log = String::from_utf8_lossy(&made.next().unwrap_or_default()).into_owned();
    let is_warning = |line: &&str| line.contains("warning") && !line.starts_with("ptxas info");
    serialized.warnings.extend(serialized.tool_log.lines().filter(is_warning).map(String::from));
    Ok(())
}

fn usual_roots() -> impl Iterator<Item = PathBuf> {
    data_folder().map(|folder| folder.join("cuda")).into_iter().chain(["/usr/local/cuda".into()])
}

/// One of NVIDIA's programs. The error reads well after "needs".
pub fn find_tool(name: &str, toolkit: Option<&Path>) -> Result<PathBuf, String> {
    let search = match toolkit {
        Some(toolkit) => Search::default().under([toolkit], "bin"),
        None => Search::default()
            .under(folders_in_variables(&ROOT_VARIABLES), "bin")
            .path_variable()
            .under(usual_roots(), "bin"),
    };
    search.find(name)
}

fn libdevice_search(options: &SerializeOptions) -> Search {
    const FOLDER: &str = "nvvm/libdevice";
    if let Some(toolkit) = &options.toolkit {
        return Search::default().under([toolkit], FOLDER);
    }
    let ptxas = Search::default().path_variable().find("ptxas").ok().and_then(|path| fs::canonicalize(path).ok());
    let root_on_path = ptxas.and_then(|path| path.ancestors().nth(2).map(PathBuf::from));
    Search::default().under(folders_in_variables(&ROOT_VARIABLES).chain(root_on_path).chain(usual_roots()), FOLDER)
}

/// Turns PTX into the binary, and adds to `assembly` what the tools say.
fn assemble(target: &NvvmTarget, options: &SerializeOptions, assembly: &mut Serialized) -> Result<Vec<u8>, String> {
    let find = |tool| {
        find_tool(tool, options.toolkit.as_deref()).map_err(|missing| format!("an NVIDIA binary needs {missing}"))
    };
    let ptxas = find("ptxas")?;
    let fatbinary = (options.format == ObjectFormat::Fatbin).then(|| find("fatbinary")).transpose()?;
    let (ptx, cubin) = (ScratchFile::new(&assembly.object)?, ScratchFile::new(&[])?);
    assembly.files_read.extend(fatbinary.iter().chain([&ptxas]).cloned());

    let run_ptxas = |program: &Path| {
        let mut command = Command::new(program);
        command.args([
            "-arch",
            target.chip(),
            &ptx.path(),
            "-o",
            &cubin.path(),
            "--opt-level",
            &target.opt_level().to_string(),
        ]);
        command.args(options.has_line_tables.then_some("-lineinfo"));
        command.args(options.reports_spills.then_some("-v"));
        command.args(options.tool_arguments.iter().filter(|&argument| argument != FATBIN_32_BIT));
        run(command.args(target.ptxas_options()), &ptx)
    };
    let newer = ptxas.with_file_name(NEWER_PTXAS);
    assembly.tool_log = run_ptxas(&ptxas).or_else(|log| {
        let is_too_old = ["is not defined for option 'gpu-name'", "Unsupported .version", "uses too much shared data"]
            .iter()
            .any(|sign| log.contains(sign));
        if !is_too_old || !newer.is_file() || Chip::named(target.chip()).is_none_or(|chip| chip.version < [7, 5, 0]) {
            return Err(log);
        }
        assembly.files_read.push(newer.clone());
        run_ptxas(&newer)
    })?;
    let Some(fatbinary) = fatbinary else { return cubin.contents() };

    let fatbin = ScratchFile::new(&[])?;
    let capability = target.chip().trim_start_matches("sm_");
    let is_32_bit = options.tool_arguments.iter().any(|argument| argument == FATBIN_32_BIT);
    let mut command = Command::new(fatbinary);
    command.arg(if is_32_bit { FATBIN_32_BIT } else { "-64" });
    for (kind, file) in [("elf", &cubin), ("ptx", &ptx)] {
        command.arg(format!("--image3=kind={kind},sm={capability},file={}", file.path()));
    }
    run(command.args(["--create", &fatbin.path()]), &ptx)?;
    fatbin.contents()
}

/// Adds the first line of PTX that a log names, since the user has no file in which to look it up.
fn quote_ptx(log: String, ptx: &[u8]) -> String {
    let number = log.split_once("<ptx>, line ").and_then(|(_, rest)| rest.split(';').next()?.parse::<usize>().ok());
    let ptx = String::from_utf8_lossy(ptx);
    let lines: Vec<&str> = ptx.lines().take(number.unwrap_or(0)).collect();
    let Some(line) = lines.last() else { return log };
    let header = lines.iter().rev().find(|line| line.split(' ').any(|word| matches!(word, ".entry" | ".func")));
    let function = header.and_then(|header| header.trim_end_matches(['(', ')']).rsplit(' ').next());
    let place = function.map_or(String::new(), |name| format!(", in function '{name}'"));
    format!("{log}\nLine {}{place}: {}", lines.len(), line.trim())
}

/// Gives what the tool printed.
fn run(command: &mut Command, ptx: &ScratchFile) -> Result<String, String> {
    let program = Path::new(command.get_program()).to_owned();
    let output = run_tool(command).map_err(|error| format!("cannot start {}: {error}", program.display()))?;
    let log =
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim_end().replace(&ptx.path(), "<ptx>");
    if !output.status.success() {
        return Err(format!("`{}` invocation failed. Log:\n{log}", program.file_name().unwrap_or_default().display()));
    }
    Ok(log)
}
