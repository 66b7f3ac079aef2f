//! Random valid MLIR text, the same for the same seed.

use std::fmt::Write;

pub struct Generator {
    random: fastrand::Rng,
    text: String,
    /// The values in scope, with their types.
    values: Vec<(String, &'static str)>,
    names: usize,
}

impl Generator {
    /// A function of loops, conditionals and arithmetic, whose ops carry random attributes and locations.
    pub fn program(seed: u64) -> String {
        let values = Vec::from(
            [("%c", "i1"), ("%n", "i32"), ("%x", "f32"), ("%i", "index")].map(|(name, ty)| (name.into(), ty)),
        );
        let mut generator = Generator { random: fastrand::Rng::with_seed(seed), text: String::new(), values, names: 0 };
        let result = generator.body(3, "i32");
        let header = "func.func @f(%c: i1, %n: i32, %x: f32, %i: index, %m: memref<?xf32>) -> i32";
        format!("{header} {{\n{}return {result} : i32\n}}", generator.text)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self, usize) -> String) -> String {
        (0..self.random.usize(..4)).map(|index| item(self, index)).collect::<Vec<_>>().join(", ")
    }

    fn ty(&mut self, depth: u32) -> String {
        let scalar = self.pick(&["i1", "i32", "si7", "ui64", "i129", "index", "f16", "bf16", "f64", "f8E4M3FN"]);
        match self.random.u32(..if depth == 0 { 5 } else { 7 }) {
            0 => format!("vector<{}{scalar}>", self.pick(&["", "4x", "2x[8]x"])),
            1 => format!("tensor<{}{scalar}>", self.pick(&["", "*x", "?x0x"])),
            2 => format!("memref<4x?x{scalar}{}>", self.pick(&["", ", 3", ", strided<[?, 1], offset: 2>"])),
            3 | 4 => scalar.into(),
            5 => format!("tuple<{}>", self.list(|this, _| this.ty(depth - 1))),
            _ => format!(
                "({}) -> ({})",
                self.list(|this, _| this.ty(depth - 1)),
                self.list(|this, _| this.ty(depth - 1))
            ),
        }
    }

    fn string(&mut self) -> String {
        format!(
            "\"{}\"",
            (0..self.random.usize(1..6)).map(|_| format!("\\{:02X}", self.random.u8(1..))).collect::<String>()
        )
    }

    fn affine_expr(&mut self, depth: u32) -> String {
        let constant = self.random.i32(1..9);
        match if depth == 0 { 0 } else { self.random.u32(..3) } {
            0 => self.pick(&["d0", "d1", "s0", "7"]).into(),
            1 => format!("({} + {})", self.affine_expr(depth - 1), self.affine_expr(0)),
            _ => format!(
                "({} {} {constant})",
                self.affine_expr(depth - 1),
                self.pick(&["*", "mod", "floordiv", "ceildiv"])
            ),
        }
    }

    fn attribute(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 10 } else { 12 }) {
            0 => format!("{} : {}", self.random.i64(..), self.pick(&["i64", "si64", "i65", "index"])),
            1 => format!("0x{:08X} : f32", self.random.u32(..)),
            2 => format!("0x{:016X} : f64", self.random.u64(..)),
            3 => format!("0x{:04X} : {}", self.random.u16(..), self.pick(&["f16", "bf16"])),
            4 => self.string(),
            5 => self.ty(2),
            6 => format!("@{}::@inner", self.string()),
            7 => format!("dense<[[{}, 1], [{}, 1]]> : tensor<2x2xi8>", self.random.i8(..), self.random.i8(0..2)),
            8 => format!("affine_map<(d0, d1)[s0] -> ({})>", self.list(|this, _| this.affine_expr(1))),
            9 => format!("array<i16: {}>", self.random.i16(..)),
            10 => format!("[{}]", self.list(|this, _| this.attribute(depth - 1))),
            _ => format!("{{{}}}", self.list(|this, index| format!("\"key {index}\" = {}", this.attribute(depth - 1)))),
        }
    }

    fn location(&mut self, depth: u32) -> String {
        match self.random.u32(..if depth == 0 { 2 } else { 5 }) {
            0 => "unknown".into(),
            1 => format!("{}:{}:{}", self.string(), self.random.u16(..), self.random.u8(..)),
            2 => format!("{}({})", self.string(), self.location(depth - 1)),
            3 => format!("callsite({} at {})", self.location(depth - 1), self.location(depth - 1)),
            _ => format!("fused[{}]", self.list(|this, _| this.location(depth - 1))),
        }
    }

    fn value(&mut self, wanted: &str) -> String {
        let candidates: Vec<_> = self.values.iter().filter(|(_, ty)| *ty == wanted).collect();
        candidates[self.random.usize(..candidates.len())].0.clone()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    /// Writes some ops, and returns a value of the type that is in scope after them.
    fn body(&mut self, depth: u32, ty: &str) -> String {
        (0..self.random.usize(1..5)).for_each(|_| self.op(depth));
        self.value(ty)
    }

    fn region(&mut self, depth: u32, arguments: &[(String, &'static str)], ty: &str) {
        let outside = self.values.len();
        self.values.extend_from_slice(arguments);
        self.text += "{\n";
        let result = self.body(depth - 1, ty);
        writeln!(self.text, "scf.yield {result} : {ty}\n}}").unwrap();
        self.values.truncate(outside);
    }

    fn op(&mut self, depth: u32) {
        let (name, mut ty) = (self.name(), self.pick(&["i32", "index", "f32"]));
        let attrs = format!("{{{}}}", self.list(|this, index| format!("test.a{index} = {}", this.attribute(2))));
        let [left, right, condition, index] = [ty, ty, "i1", "index"].map(|ty| self.value(ty));
        self.text += &format!("{name} = ");
        let rest = match (self.random.u32(..if depth == 0 { 4 } else { 6 }), ty) {
            (0, "f32") => format!("memref.load %m[{index}] {attrs} : memref<?xf32>"),
            (1 | 2, "f32") => {
                format!("arith.addf {left}, {right} {} {attrs} : f32", self.pick(&["", "fastmath<nnan>"]))
            }
            (0, _) => format!("arith.constant {attrs} {} : {ty}", self.random.i32(-2..4)),
            (1, _) => format!("arith.{} {left}, {right} {attrs} : {ty}", self.pick(&["addi", "muli", "xori", "minsi"])),
            (2, _) => {
                let predicate = self.pick(&["eq", "slt", "uge"]);
                format!("arith.cmpi {predicate}, {left}, {right} {attrs} : {}", std::mem::replace(&mut ty, "i1"))
            }
            (3, _) => format!("arith.select {condition}, {left}, {right} {attrs} : {ty}"),
            (4, _) => {
                self.text += &format!("scf.if {condition} -> {ty} ");
                self.region(depth, &[], ty);
                self.text += " else ";
                self.region(depth, &[], ty);
                attrs
            }
            _ => {
                let (counter, carried, end) = (self.name(), self.name(), self.value("index"));
                self.text +=
                    &format!("scf.for {counter} = {index} to {end} step %i iter_args({carried} = {left}) -> {ty} ");
                self.region(depth, &[(counter, "index"), (carried, ty)], ty);
                attrs
            }
        };
        let location = self.location(2);
        writeln!(self.text, "{rest} loc({location})").unwrap();
        self.values.push((name, ty));
    }
}
