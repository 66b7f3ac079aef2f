//! Tensors. One has the descriptor of a memref with no gaps, and storage that nothing writes while a value can see it.

use super::{Code, Coded, Coder, MemRef, Regs, Relation, layout};
use crate::ir::{Attr, DYNAMIC, Ir, Op, Type, Value, joined};
use crate::simulate::machine::access::Manner;
use crate::simulate::machine::code::Flow;
use crate::simulate::machine::descriptor::Descriptor;
use crate::simulate::machine::fault::Kind;
use crate::simulate::machine::registers::{I64, Reg};
use crate::spec::Trait;
use crate::spec::prelude::*;

/// Whether the op does to each element of some tensors what it does to scalars.
pub(super) fn maps_tensors(op: Op) -> bool {
    !op.operands().is_empty()
        && op.operands().types().chain(op.results().types()).all(|ty| ty.is_tensor())
        && op.has(Trait::Elementwise)
}

impl<'a> Coder<'a> {
    /// The tensor in the storage at an address. Its sizes must be those that the type states.
    pub fn tensor_at(&mut self, ty: Type, address: Reg, sizes: &[Reg]) -> Coded<MemRef> {
        for (&size, &stated) in sizes.iter().zip(ty.dims()) {
            let (relation, bound) = if stated == DYNAMIC { (Relation::Sge, 0) } else { (Relation::Eq, stated) };
            let fits = self.relate_to(relation, size, bound);
            self.demand(fits, Kind::Undefined, format!("has a size that a {ty} cannot have"));
        }
        let (offset, strides) = (self.index(0), self.dense_strides(sizes));
        self.memref_of(ty, &[&[address, address, offset], sizes, &strides].concat())
    }

    pub fn constant_tensor(&mut self, ir: &Ir, value: Attr, ty: Type) -> Coded {
        // A larger splat is made when it is reached, since each run starts with a copy of all constants.
        const MOST_SPLAT_BYTES: u64 = 1 << 20;
        let (count, element) = (ty.element_count().ok_or("has no static shape")?, ty.element_or_self());
        let bytes = (count as u64).saturating_mul(layout::extent(element)?.size);
        let sizes: Regs = ty.dims().iter().map(|&size| self.index(size)).collect();
        if let Some(splat) = value.as_dense().and_then(|it| it.splat()).filter(|_| bytes > MOST_SPLAT_BYTES) {
            let (tensor, splat) = (self.new_tensor(ty, &sizes)?, self.constant_value(ir, splat, element)?);
            return self.fill(&tensor, |_, _| Ok(splat.clone()));
        }
        let address = self.constant_bytes(ir, bytes, value, element)?;
        Ok(self.tensor_at(ty, address, &sizes)?.regs())
    }

    /// One whose elements are undefined.
    pub fn new_tensor(&mut self, ty: Type, sizes: &[Reg]) -> Coded<MemRef> {
        let nowhere = self.index(0);
        let tensor = self.tensor_at(ty, nowhere, sizes)?;
        let address = self.new_storage(&tensor);
        Ok(MemRef { allocated: address, aligned: address, ..tensor })
    }

    fn new_storage(&mut self, tensor: &MemRef) -> Reg {
        let bytes = self.tensor_bytes(tensor);
        self.per_lane(&[bytes], I64, |cx, lane, bytes| cx.new_tensor(lane, bytes[0]))
    }

    fn tensor_bytes(&mut self, tensor: &MemRef) -> Reg {
        tensor.sizes.iter().fold(self.index(tensor.element_bytes), |bytes, &size| self.size_product(bytes, size))
    }

    /// Where an op writes an operand: a memref itself, and for a tensor the op's own version of it.
    pub fn destination(&mut self, op: Op, operand: Value) -> Coded<MemRef> {
        let old = self.memref(operand)?;
        if !old.is_tensor {
            return Ok(old);
        }
        let (bytes, is_last_use) = (self.tensor_bytes(&old), self.is_last_use(op, operand));
        let address =
            self.per_lane(&[old.aligned, bytes], I64, move |cx, lane, x| cx.writable(lane, x[0], x[1], is_last_use));
        Ok(MemRef { allocated: address, aligned: address, ..old })
    }

    pub fn read_element(&mut self, from: &MemRef, indices: &[Reg]) -> Coded {
        let address = self.address(from, indices);
        self.load_value(address, from.element, None, Manner::PLAIN)
    }

    pub fn write_element(&mut self, to: &MemRef, indices: &[Reg], value: &[Reg]) -> Coded {
        let address = self.address(to, indices);
        self.store_value(address, to.element, value, None, Manner::PLAIN)
    }

    /// Sets each element to what `element` gives for its indices.
    pub fn fill(&mut self, to: &MemRef, mut element: impl FnMut(&mut Self, &[Reg]) -> Coded) -> Coded {
        self.each_index(&to.sizes, |c, indices| {
            let value = element(c, indices)?;
            c.write_element(to, indices, &value)
        })?;
        Ok(to.results())
    }

    /// Each is given by its registers, and may be unranked.
    pub fn copy_elements(&mut self, from: &[Reg], to: &[Reg], element: Type) -> Coded {
        let (split, bytes) = (from.len(), layout::extent(element)?.size);
        self.act(&[from, to].concat(), move |cx, lane, x| {
            let (from, to) = (cx.described(lane, &x[..split])?, cx.described(lane, &x[split..])?);
            cx.copy_between(lane, bytes, &from, &to)
        })
    }

    /// Ends the run unless two lists of sizes are the same.
    pub fn demand_sizes(&mut self, actual: &[Reg], needed: &[Reg]) {
        let is_same = |(&a, &b): (&Reg, &Reg)| a == b || self.value_of(a).is_some_and(|a| Some(a) == self.value_of(b));
        if actual.len() == needed.len() && actual.iter().zip(needed).all(is_same) {
            return;
        }
        let split = actual.len();
        _ = self.act(&[actual, needed].concat(), move |cx, lane, x| {
            let text = |sizes: &[u64]| joined(sizes.iter().map(|&size| size as i64), ", ");
            match x.split_at(split) {
                (actual, needed) if actual == needed => Ok(()),
                (actual, needed) => Err(cx.fault(
                    Kind::Undefined,
                    lane,
                    format!("has an operand of size [{}] where it needs [{}]", text(actual), text(needed)),
                )),
            }
        });
    }

    /// The same for the shapes of two values, which may be unranked.
    pub fn demand_same_shape(&mut self, actual: Value, needed: Value) -> Coded<()> {
        if !layout::is_unranked(actual.ty()) && !layout::is_unranked(needed.ty()) {
            let (actual, needed) = (self.memref(actual)?, self.memref(needed)?);
            self.demand_sizes(&actual.sizes, &needed.sizes);
            return Ok(());
        }
        let both = [actual, needed].map(|value| self.get(value));
        let split = both[0].len();
        self.act(&both.concat(), move |cx, lane, x| {
            match cx.described(lane, &x[..split])?.sizes == cx.described(lane, &x[split..])?.sizes {
                true => Ok(()),
                false => Err(cx.fault(Kind::Undefined, lane, "has operands of different shapes")),
            }
        })
        .map(drop)
    }

    /// All the elements of a tensor, which may be unranked, in one row.
    pub fn flattened(&mut self, tensor: Value) -> Coded<MemRef> {
        let (address, count) = if layout::is_unranked(tensor.ty()) {
            let regs = self.get(tensor);
            let address = self.per_lane(&regs, I64, |cx, lane, x| Ok(cx.described(lane, x)?.aligned));
            (address, self.per_lane(&regs, I64, |cx, lane, x| Ok(cx.described(lane, x)?.count())))
        } else {
            let tensor = self.memref(tensor)?;
            (tensor.aligned, self.count_of(&tensor.sizes))
        };
        self.tensor_at(Type::tensor(&[DYNAMIC], tensor.ty().element_or_self()), address, &[count])
    }

    pub fn count_of(&mut self, sizes: &[Reg]) -> Reg {
        sizes.iter().fold(self.index(1), |count, &size| self.size_product(count, size))
    }

    /// The registers of a tensor or memref of this type, with no gaps, that has the shape of `model`.
    pub fn shaped_like(&mut self, ty: Type, address: Reg, model: Value) -> Coded {
        let regs = self.get(model);
        if layout::is_unranked(ty) {
            let rank = if regs.len() == 2 { regs[0] } else { self.index(model.ty().rank()) };
            let descriptor = self.per_lane(&[&[address], &regs[..]].concat(), I64, |cx, lane, x| {
                let dense = Descriptor::dense(x[0], cx.described(lane, &x[1..])?.sizes);
                cx.record(lane, &dense.words())
            });
            return Ok(vec![rank, descriptor]);
        }
        let sizes = self.sizes_of(model, ty.rank())?;
        Ok(self.tensor_at(ty, address, &sizes)?.regs())
    }

    /// Of a value that may be unranked, but must have this rank.
    pub fn sizes_of(&mut self, value: Value, rank: usize) -> Coded {
        let &[actual, descriptor] = &self.get(value)[..] else { return Ok(self.memref(value)?.sizes) };
        let has_rank = self.relate_to(Relation::Eq, actual, rank as i64);
        self.demand(has_rank, Kind::Undefined, format!("has an operand whose rank is not {rank}"));
        Ok((0..rank as u64).map(|dim| self.load(descriptor, 24 + 8 * dim, I64, 8, Manner::PLAIN)).collect())
    }

    /// Runs the meaning of an op on scalars for each element.
    pub(super) fn map_tensors(&mut self, op: Op<'a>, code: Code) -> Coded {
        let model = op.operand(0);
        op.operands().slice(1..).try_for_each(|operand| self.demand_same_shape(operand, model))?;
        let sources = op.operands().map(|operand| self.flattened(operand)).collect::<Coded<Vec<_>>>()?;
        let row = |ty: Type| Type::tensor(&[DYNAMIC], ty.element_or_self());
        let results = op.results().types().map(|ty| self.new_tensor(row(ty), &sources[0].sizes));
        let results = results.collect::<Coded<Vec<_>>>()?;
        let tensors: Vec<_> = op.operands().map(|operand| (operand.id, self.get(operand))).collect();
        self.draft.is_on_elements = true;
        let outcome = self.each_index(&sources[0].sizes, |c, at| {
            for (operand, source) in op.operands().zip(&sources) {
                let element = c.read_element(source, at)?;
                c.draft.values.insert(operand.id, element);
            }
            let scalars = code(c, op)?;
            c.bind(op.results(), &scalars)?;
            op.results().zip(&results).try_for_each(|(it, to)| c.write_element(to, at, &c.get(it)).map(drop))?;
            Ok(Vec::new())
        });
        self.draft.is_on_elements = false;
        self.draft.values.extend(tensors);
        outcome?;
        let shaped = op.results().zip(&results).map(|(it, row)| self.shaped_like(it.ty(), row.aligned, model));
        Ok(shaped.collect::<Coded<Vec<Regs>>>()?.concat())
    }

    /// Keeps the tensors that an op and its regions use for good, for work that may outlast the op.
    pub fn pin_tensors(&mut self, op: Op) {
        for tensor in op.preorder().flat_map(Op::operands).filter(|it| it.ty().is_tensor()) {
            if self.draft.values.contains_key(&tensor.id) {
                let holder = self.keep(&self.get(tensor));
                self.effect(move |cx| {
                    cx.lanes().for_each(|lane| cx.regs.row(holder)[lane].set(0));
                    Ok(Flow::Next)
                });
            }
        }
    }
}
