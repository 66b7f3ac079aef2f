//! Compiles the declarations, and writes a sorted table of each sort with what they compile to.

use crate::bake::{Bake, Statics};
use crate::ir::{Attr, DialectSet, Type};
use crate::notation::{Declaration, first_place};
use crate::spec::definition::constraint::{Constraint, Subject};
use crate::spec::definition::index::{self, Scope, Table};
use crate::spec::definition::set::{self, Member};

const SET: DialectSet = DialectSet(1);

/// The order of each table, which gives the kinds their numbers.
pub fn order(declaration: &Declaration) -> (String, String) {
    (declaration.full_name(), declaration.dialect.clone())
}

/// Fills the compiler's tables. Each file has the name of its dialect.
fn compile(all: &[Declaration]) -> Result<(), String> {
    let mut numbered: Vec<_> = all.iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, declaration)| (order(declaration), declaration.keyword.clone()));
    let is_same = |a: &Declaration, b: &Declaration| a.keyword == b.keyword && order(a) == order(b);
    if let Some([_, (_, again)]) = numbered.array_windows().find(|[(_, a), (_, b)]| is_same(a, b)) {
        return Err(format!("grammar/{}.ops:{}: it is declared twice", again.dialect, again.line));
    }
    let register = |(number, declaration): (usize, &Declaration)| Member::register(SET, number, declaration.clone());
    let mut members: Vec<_> = numbered.into_iter().map(register).collect();
    members.sort_by_key(|member| member.source);
    set::compile(SET, &members)
        .map_err(|(number, (line, message))| format!("grammar/{}.ops:{line}: {message}", all[number].dialect))
}

/// An open hash table of the declarations' positions, counted from 1, in which those of one name come in their order.
fn places(declarations: &[&index::Declaration]) -> Vec<usize> {
    let mut places = vec![0; (2 * declarations.len()).next_power_of_two()];
    for (declaration, position) in declarations.iter().zip(1..) {
        let mut place = first_place(declaration.name, places.len());
        while places[place] != 0 {
            place = (place + 1) % places.len();
        }
        places[place] = position;
    }
    places
}

fn table<T: Bake + Send + Sync>(statics: &mut Statics, name: &str, table: &'static Table<T>) {
    let count = table.declarations(SET).count();
    let declarations: Vec<_> = (0..count).map(|index| table.declaration(index)).collect();
    let compiled: Vec<_> = (0..count).map(|index| statics.constant(table.get(index))).collect();
    let rows: Vec<_> = declarations.iter().map(|&declaration| declaration.bake(statics)).collect();
    let (rows, places, compiled) = (rows.join(",\n"), places(&declarations), compiled.join(", "));
    let fields = format!("declarations: &[{rows}], places: &{places:?}, compiled: &[{compiled}]");
    statics.public::<index::BuiltIn<T>>(name, &format!("BuiltIn {{ {fields} }}"));
}

/// Users' files may name these, and cannot compile those that have hooks.
fn compile_constraints<T: Subject>() {
    for index in 0..T::table().declarations(SET).count() {
        let declaration = T::table().declaration(index);
        T::table().fill(index, Constraint::declared(&Scope::new(declaration.dialect, SET), declaration).ok());
    }
}

pub fn tables(all: &[Declaration]) -> Result<String, String> {
    compile(all)?;
    compile_constraints::<Type>();
    compile_constraints::<Attr>();
    let mut statics = Statics::default();
    macro_rules! write_each {
        ($($name:ident: $compiled:ty;)*) => {$(
            table(&mut statics, stringify!($name), &index::$name);
        )*};
    }
    index::with_sorts!(write_each);
    Ok(statics.text)
}
