//! Finds tools and libraries, and remembers where it looked.

use std::env;
use std::path::{Path, PathBuf};

/// Folders to look in, in order.
#[derive(Default)]
pub struct Search {
    folders: Vec<PathBuf>,
    uses_path_variable: bool,
    /// How many of the folders come before those of `PATH`.
    before_path_variable: usize,
}

impl Search {
    pub fn folders(mut self, folders: impl IntoIterator<Item = PathBuf>) -> Self {
        self.folders.extend(folders);
        self
    }

    /// Adds `subfolder` of each of `roots`.
    pub fn under(self, roots: impl IntoIterator<Item = impl AsRef<Path>>, subfolder: &str) -> Self {
        self.folders(roots.into_iter().map(|root| root.as_ref().join(subfolder)))
    }

    pub fn path_variable(self) -> Self {
        Self { uses_path_variable: true, before_path_variable: self.folders.len(), ..self }
    }

    /// The first file called `name`. The error reads well after "needs".
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let path = env::var_os("PATH").filter(|_| self.uses_path_variable).unwrap_or_default();
        let (before, after) = self.folders.split_at(self.before_path_variable);
        let in_path = env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty());
        let folders = before.iter().cloned().chain(in_path).chain(after.iter().cloned());
        folders.map(|folder| folder.join(name)).find(|file| file.is_file()).ok_or_else(|| {
            let mut places: Vec<String> = self.folders.iter().map(|folder| folder.display().to_string()).collect();
            if self.uses_path_variable {
                places.insert(self.before_path_variable, "PATH".into());
            }
            format!("{name}, which was not found in {}", places.join(", "))
        })
    }
}

/// The folders that those of the environment variables `names` hold which are set.
pub fn folders_in_variables(names: &[&str]) -> impl Iterator<Item = PathBuf> {
    names.iter().filter_map(env::var_os).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Where `utils/setup` installs what has no system package.
pub fn data_folder() -> Option<PathBuf> {
    let data_home = folders_in_variables(&["XDG_DATA_HOME"]).next();
    Some(data_home.or_else(|| Some(env::home_dir()?.join(".local/share")))?.join("gpuir"))
}
