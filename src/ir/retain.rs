//! Lets the current lease keep a type or an attribute that was made under another, by asking for each part again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{AffineExpr, AffineExprKind, Attr, AttrKind, DialectKind, Location, Name, Param, Type, TypeKind};

/// Its methods give the levels of nesting. The other lease must be alive meanwhile.
#[derive(Default)]
pub struct Retainer {
    /// The definitions that were met, which are the caller's to keep.
    pub kinds: FxHashSet<DialectKind>,
    /// By address, since one part can be shared exponentially often.
    levels: FxHashMap<usize, u32>,
    expressions: FxHashSet<AffineExpr>,
}

fn names(names: &[Name]) -> u32 {
    names.iter().for_each(|name| _ = Name::new(name.bytes()));
    0
}

impl Retainer {
    pub fn ty(&mut self, ty: Type) -> u32 {
        use TypeKind::*;
        if let Some(&levels) = self.levels.get(&ty.address()) {
            return levels;
        }
        let inner = match ty.kind() {
            Integer(..) | Index | Float(_) | None => 0,
            Complex(element) | Vector { element, .. } | UnrankedTensor { element } => self.ty(element),
            Tuple(types) => self.parts(types, &[]),
            Function { inputs, results } => self.parts(inputs, &[]).max(self.parts(results, &[])),
            Tensor { element, encoding: attr, .. } | UnrankedMemRef { element, space: attr } => {
                self.parts(&[element], attr.as_slice())
            }
            MemRef { element, layout, space, .. } => {
                self.parts(&[element], layout.as_slice()).max(self.parts(&[], space.as_slice()))
            }
            Dialect(kind, params) => self.params(kind, params),
            Opaque { dialect, body } => names(&[dialect, body]),
        };
        self.levels.insert(Type::new(ty.kind()).address(), inner + 1);
        inner + 1
    }

    pub fn attr(&mut self, attr: Attr) -> u32 {
        use AttrKind::*;
        if let Some(&levels) = self.levels.get(&attr.address()) {
            return levels;
        }
        let inner = match attr.kind() {
            Unit | Strided { .. } | Location(self::Location::Unknown) => 0,
            Integer(ty, _) | Float(ty, _) | Type(ty) | IntArray(ty, _) => self.ty(ty),
            String(name, ty) | DenseResource(ty, name) => names(&[name]) + self.ty(ty),
            Array(items) => self.parts(&[], items),
            Dictionary(entries) => entries.iter().map(|it| names(&[it.name]) + self.attr(it.value)).max().unwrap_or(0),
            SymbolRef(path) => names(path),
            ScalarArray(ty, values) => self.parts(&[ty], values),
            Dense(elements) => self.ty(elements.ty()),
            DenseStrings(ty, strings) => names(strings) + self.ty(ty),
            Sparse { ty, indices, values } => self.parts(&[ty], &[indices, values]),
            AffineMap(map) => self.expressions(map.results),
            IntegerSet(set) => self.expressions(set.constraints),
            Location(self::Location::File { file, .. }) => names(&[file]),
            Location(self::Location::Named { name, child }) => names(&[name]) + self.attr(child),
            Location(self::Location::CallSite { callee, caller }) => self.parts(&[], &[callee, caller]),
            Location(self::Location::Fused { locations, metadata }) => {
                self.parts(&[], locations).max(self.parts(&[], metadata.as_slice()))
            }
            Distinct { referenced, .. } => self.attr(referenced),
            Dialect(kind, params) => self.params(kind, params),
            Opaque { dialect, body, ty } => names(&[dialect, body]) + self.ty(ty),
        };
        self.levels.insert(Attr::new(attr.kind()).address(), inner + 1);
        inner + 1
    }

    fn parts(&mut self, types: &[Type], attrs: &[Attr]) -> u32 {
        let levels = types.iter().map(|&ty| self.ty(ty)).max();
        attrs.iter().map(|&attr| self.attr(attr)).max().max(levels).unwrap_or(0)
    }

    fn params(&mut self, kind: DialectKind, params: &[Param]) -> u32 {
        self.kinds.insert(kind);
        let levels = params.iter().map(|&param| match param {
            Param::Absent | Param::Int(_) => 0,
            Param::Text(text) => names(&[text]),
            Param::Type(ty) | Param::OwnType(ty) | Param::Types(ty) => self.ty(ty),
            Param::Attr(attr) | Param::Ints(attr) | Param::Attrs(attr) => self.attr(attr),
        });
        levels.max().unwrap_or(0)
    }

    /// They have a limit of their own, and so count as no level.
    fn expressions(&mut self, expressions: &[AffineExpr]) -> u32 {
        for &expression in expressions {
            if self.expressions.insert(AffineExpr::new(expression.kind()))
                && let AffineExprKind::Binary(_, lhs, rhs) = expression.kind()
            {
                self.expressions(&[lhs, rhs]);
            }
        }
        0
    }
}
