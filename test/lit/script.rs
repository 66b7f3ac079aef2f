//! The RUN and REQUIRES lines of a test file.

use std::path::Path;

pub struct Script {
    pub commands: Vec<String>,
    pub requires: Vec<String>,
}

impl Script {
    pub fn read(file: &Path) -> Script {
        let text = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        let after = |keyword| text.lines().filter_map(move |line| Some(line.split_once(keyword)?.1.trim()));
        let joined = after("RUN:").collect::<Vec<_>>().join("\n").replace("\\\n", " ");
        Script {
            commands: joined.lines().map(String::from).collect(),
            requires: after("REQUIRES:").flat_map(|list| list.split(',')).map(|name| name.trim().into()).collect(),
        }
    }

    /// The commands with lit's substitutions made.
    pub fn expand(&self, file: &Path, temporary: &Path) -> Vec<String> {
        let folder = file.parent().unwrap();
        let substitute = |text: &str| {
            [("%s", file), ("%S", folder), ("%p", folder), ("%t", temporary)]
                .iter()
                .fold(text.to_owned(), |text, (name, path)| text.replace(name, &path.to_string_lossy()))
        };
        let expand = |command: &String| command.split("%%").map(substitute).collect::<Vec<_>>().join("%");
        self.commands.iter().map(expand).collect()
    }
}
