//! The passes that a program adds through the library.

use std::sync::{Arc, PoisonError, RwLock};

use crate::ir::Result;
use crate::passes::options::text;
use crate::passes::{Pass, PassContext};

/// It is given the value of each of its options.
pub type Closure = Arc<dyn Fn(&mut PassContext, &[(&str, String)]) -> Result + Send + Sync>;

static ADDED: RwLock<Vec<(&'static Pass, Closure)>> = RwLock::new(Vec::new());

pub(super) fn all() -> Vec<&'static Pass> {
    ADDED.read().unwrap_or_else(PoisonError::into_inner).iter().map(|&(pass, _)| pass).collect()
}

/// Takes the place of an added pass of that name. Each option is a name, a default and a line of help.
pub fn add(name: &str, summary: &str, anchor: Option<&str>, options: &[[String; 3]], closure: Closure) {
    // A pipeline that is running may still refer to the row that this replaces.
    let lasting = |text: &str| &*String::leak(text.to_owned());
    let options = options.iter().map(|[name, default, help]| text(lasting(name), lasting(default), lasting(help)).0);
    let name = lasting(name);
    // On threads, a pass sees copies and may be run twice, which a closure with effects would notice.
    let pass = Pass::new(name, name, lasting(summary), run).reading_other_bodies();
    let pass = Pass { anchor: anchor.map(lasting), options: Vec::leak(options.collect()), ..pass };
    let mut added = ADDED.write().unwrap_or_else(PoisonError::into_inner);
    let replaced: Vec<_> = added.extract_if(.., |(other, _)| other.name == name).collect();
    added.push((Box::leak(Box::new(pass)), closure));
    // Dropping a closure runs the user's code.
    drop((added, replaced));
}

fn run(cx: &mut PassContext) -> Result {
    let added = ADDED.read().unwrap_or_else(PoisonError::into_inner);
    let (pass, closure) = added.iter().find(|(pass, _)| pass.name == cx.name).cloned().expect("no name is taken out");
    drop(added);
    let values = pass.options.iter().map(|option| {
        (option.name, cx.options.given_text(option.name).map_or_else(|| option.default_plain(), String::from))
    });
    let values: Vec<_> = values.collect();
    closure(cx, &values)
}
