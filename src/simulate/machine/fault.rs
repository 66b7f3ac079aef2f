//! What ends a run early.

/// An op, as an index into the program's table of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct Site(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Kind {
    OutOfBounds,
    Race,
    Barrier,
    #[default]
    Uninitialized,
    UseAfterFree,
    Misaligned,
    HostMemory,
    InactiveLane,
    Deadlock,
    DivisionByZero,
    Assertion,
    Poison,
    Undefined,
    Launch,
    Limit,
    Unsupported,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::OutOfBounds => "out-of-bounds",
            Kind::Race => "race",
            Kind::Barrier => "barrier",
            Kind::Uninitialized => "uninitialized",
            Kind::UseAfterFree => "use-after-free",
            Kind::Misaligned => "misaligned",
            Kind::HostMemory => "host-memory",
            Kind::InactiveLane => "inactive-lane",
            Kind::Deadlock => "deadlock",
            Kind::DivisionByZero => "division-by-zero",
            Kind::Assertion => "assertion",
            Kind::Poison => "poison",
            Kind::Undefined => "undefined",
            Kind::Launch => "launch",
            Kind::Limit => "limit",
            Kind::Unsupported => "unsupported",
        }
    }
}

/// Boxed, so that an instruction's result is small.
pub type Fault = Box<Details>;
pub type Checked<T = ()> = Result<T, Fault>;

pub struct Details {
    pub kind: Kind,
    pub event: Event,
    pub notes: Vec<Event>,
}

/// Something that an op did, in words that follow the op's name.
pub struct Event {
    pub site: Site,
    pub thread: Option<u32>,
    pub text: String,
}

impl Details {
    pub fn new(kind: Kind, site: Site, thread: u32, text: impl Into<String>) -> Fault {
        Box::new(Details { kind, event: Event { site, thread: Some(thread), text: text.into() }, notes: Vec::new() })
    }

    pub fn with_note(mut self: Fault, site: Site, thread: Option<u32>, text: impl Into<String>) -> Fault {
        self.notes.push(Event { site, thread, text: text.into() });
        self
    }
}
