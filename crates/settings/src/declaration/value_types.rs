//! The types that a key's value may have. Each knows how it is read and what the schema says of it.

use super::{Bounds, Form, InSchema, TableKeys};
use crate::document::Value;
use glam::{DVec2, DVec3};

pub trait ValueType: Copy {
    fn form(&self) -> Form;
}

/// A type that needs nothing but the value to read it.
pub trait Read: ValueType {
    type Output;

    /// Logs why, if it gives `None`.
    fn read(&self, value: &Value) -> Option<Self::Output>;
}

/// A type whose defaults can be shown in the manual, as Markdown.
pub trait Show: Read {
    fn show(&self, value: Self::Output) -> String;
}

/// Implements `ValueType` and `Read`.
macro_rules! readable {
    (
        $type:ty => $output:ty,
        form: |$described:pat_param| $form:expr,
        read: |$this:pat_param, $value:ident| $read:expr
    ) => {
        impl ValueType for $type {
            fn form(&self) -> Form {
                let $described = *self;
                $form
            }
        }

        impl Read for $type {
            type Output = $output;

            fn read(&self, $value: &Value) -> Option<$output> {
                let $this = *self;
                $read
            }
        }
    };
}

/// `true` or `false`.
#[derive(Clone, Copy)]
pub struct Flag;
readable!(Flag => bool, form: |_| Form::Flag, read: |_, value| value.flag());

impl Show for Flag {
    fn show(&self, flag: bool) -> String {
        format!("`{flag}`")
    }
}

#[derive(Clone, Copy)]
pub struct Text;
readable!(Text => String, form: |_| Form::Text, read: |_, value| value.text().map(String::from));

/// Typed relative to its own file, and read as relative to the pipeline's folder.
#[derive(Clone, Copy)]
pub struct Path;
readable!(Path => String, form: |_| Form::Text, read: |_, value| value.path());

#[derive(Clone, Copy)]
pub struct Number(pub Bounds);
readable!(
    Number => f64,
    form: |Number(bounds)| Form::Number(bounds),
    read: |Number(bounds), value| value.number(bounds)
);

impl Show for Number {
    fn show(&self, number: f64) -> String {
        number.to_string()
    }
}

#[derive(Clone, Copy)]
pub struct Whole {
    least: u64,
    most: u64,
    in_schema: InSchema,
}
readable!(
    Whole => u64,
    form: |Whole { least, most, in_schema }| {
        Form::Whole { least, most: (in_schema == InSchema::BothEnds).then_some(most) }
    },
    read: |Whole { least, most, .. }, value| value.whole(least..=most)
);

impl Whole {
    pub const ANY: Self = Self::between(0, u64::MAX).lower_end_in_schema();

    pub const fn between(least: u64, most: u64) -> Self {
        Self { least, most, in_schema: InSchema::BothEnds }
    }

    pub const fn lower_end_in_schema(self) -> Self {
        Self { in_schema: InSchema::LowerEnd, ..self }
    }
}

impl Show for Whole {
    fn show(&self, whole: u64) -> String {
        whole.to_string()
    }
}

/// One of a few whole numbers. The key's reader words the refusal of any other.
#[derive(Clone, Copy)]
pub struct WholeAmong(pub &'static [u64]);

impl ValueType for WholeAmong {
    fn form(&self) -> Form {
        Form::WholeAmong(self.0)
    }
}

/// `[least, greatest]`, or one number for both.
#[derive(Clone, Copy)]
pub struct Range(pub Bounds);
readable!(Range => [f64; 2], form: |_| Form::one_number_or_two(), read: |Range(bounds), value| value.range(bounds));

impl Show for Range {
    fn show(&self, [least, most]: [f64; 2]) -> String {
        if least == most { most.to_string() } else { format!("`[{least}, {most}]`") }
    }
}

/// A range in which one number is the upper end.
#[derive(Clone, Copy)]
pub struct RangeFromZero(pub Bounds);
readable!(
    RangeFromZero => [f64; 2],
    form: |_| Form::one_number_or_two(),
    read: |RangeFromZero(bounds), value| {
        value.range(bounds).map(|range| if value.nodes().len() == 1 { [0.0, range[1]] } else { range })
    }
);

impl Show for RangeFromZero {
    fn show(&self, range: [f64; 2]) -> String {
        Range(self.0).show(range)
    }
}

#[derive(Clone, Copy)]
pub struct WholeRange(pub Whole);
readable!(
    WholeRange => [u64; 2],
    form: |_| Form::one_number_or_two(),
    read: |WholeRange(ends), value| value.range_of(|end| ends.read(end))
);

/// Lengths along X and Z, or one for both.
#[derive(Clone, Copy)]
pub struct Size(pub Bounds);
readable!(
    Size => DVec2,
    form: |_| Form::one_number_or_two(),
    read: |Size(bounds), value| value.pair("[x, z]", |side| side.number(bounds)).map(DVec2::from)
);

/// Columns and rows, or one number for both.
#[derive(Clone, Copy)]
pub struct GridSize(pub Whole);
readable!(
    GridSize => [u64; 2],
    form: |_| Form::one_number_or_two(),
    read: |GridSize(sides), value| value.pair("[columns, rows]", |side| sides.read(side))
);

/// Exactly `N` numbers.
#[derive(Clone, Copy)]
pub struct Numbers<const N: usize> {
    /// What they stand for, such as `[x, y, z]`.
    pub pattern: &'static str,
    pub bounds: Bounds,
}

impl<const N: usize> ValueType for Numbers<N> {
    fn form(&self) -> Form {
        Form::numbers(N..=N)
    }
}

impl<const N: usize> Read for Numbers<N> {
    type Output = [f64; N];

    fn read(&self, value: &Value) -> Option<[f64; N]> {
        value.numbers(self.pattern, self.bounds)
    }
}

impl<const N: usize> Show for Numbers<N> {
    fn show(&self, numbers: [f64; N]) -> String {
        format!("`[{}]`", numbers.map(|number| number.to_string()).join(", "))
    }
}

/// A point on the ground, typed in the pipeline's `coordinates` and read in the world's.
#[derive(Clone, Copy)]
pub struct Point;
readable!(Point => DVec2, form: |_| Form::point(), read: |_, value| value.point());

impl Show for Point {
    fn show(&self, point: DVec2) -> String {
        format!("`{point}`")
    }
}

/// As [`Point`], with a height.
#[derive(Clone, Copy)]
pub struct Position;
readable!(Position => DVec3, form: |_| Form::numbers(3..=3), read: |_, value| value.position());

impl Show for Position {
    fn show(&self, position: DVec3) -> String {
        format!("`{position}`")
    }
}

/// At least this many different points.
#[derive(Clone, Copy)]
pub struct Points(pub usize);
readable!(
    Points => Vec<DVec2>,
    form: |Points(fewest)| Form::point().list_of_at_least(fewest),
    read: |Points(fewest), value| value.points(fewest)
);

/// One of some words, in any letter case, each of which stands for a `W`.
#[derive(Clone, Copy)]
pub struct Words<W> {
    pub options: fn() -> Vec<(&'static str, W)>,
    other_spellings: &'static [&'static str],
}

impl<W: Copy> Words<W> {
    pub const fn new(options: fn() -> Vec<(&'static str, W)>) -> Self {
        Self { options, other_spellings: &[] }
    }

    /// Marks options that are accepted, but that the schema and the manual do not offer.
    pub const fn other_spellings(self, other_spellings: &'static [&'static str]) -> Self {
        Self { other_spellings, ..self }
    }

    pub fn word_for(&self, value: W) -> &'static str
    where
        W: PartialEq,
    {
        let option = (self.options)().into_iter().find(|(_, option)| *option == value);
        option.map(|(word, _)| word).expect("the value is one of the options")
    }
}

impl<W: Copy> ValueType for Words<W> {
    fn form(&self) -> Form {
        let words = (self.options)().into_iter().map(|(word, _)| word);
        Form::Words(words.filter(|word| !self.other_spellings.contains(word)).collect())
    }
}

impl<W: Copy> Read for Words<W> {
    type Output = W;

    fn read(&self, value: &Value) -> Option<W> {
        value.word(&(self.options)())
    }
}

impl<W: Copy + PartialEq> Show for Words<W> {
    fn show(&self, value: W) -> String {
        format!("`\"{}\"`", self.word_for(value))
    }
}

/// A list, or one item that stands for a list of one.
#[derive(Clone, Copy)]
pub struct List<T>(pub T);

impl<T: ValueType> ValueType for List<T> {
    fn form(&self) -> Form {
        self.0.form().one_or_list()
    }
}

impl<T: Read> Read for List<T> {
    type Output = Vec<T::Output>;

    fn read(&self, value: &Value) -> Option<Self::Output> {
        value.list(|item| self.0.read(item))
    }
}

impl<W: Copy + PartialEq> Show for List<Words<W>> {
    fn show(&self, values: Vec<W>) -> String {
        format!("`{:?}`", Vec::from_iter(values.into_iter().map(|value| self.0.word_for(value))))
    }
}

/// One pick or a list. A pick may name an earlier layer, so `Scope` reads them.
#[derive(Clone, Copy)]
pub struct Picks;

impl ValueType for Picks {
    fn form(&self) -> Form {
        List(Text).form()
    }
}

/// A table of declared keys.
#[derive(Clone, Copy)]
pub struct Subtable(pub &'static TableKeys);

impl ValueType for Subtable {
    fn form(&self) -> Form {
        Form::Table(self.0)
    }
}

/// A table whose keys are the user's own, and whose values are `T`s.
#[derive(Clone, Copy)]
pub struct Map<T>(pub T);

impl<T: ValueType> ValueType for Map<T> {
    fn form(&self) -> Form {
        self.0.form().map()
    }
}

/// A value of either type. The key's reader tells which it is.
#[derive(Clone, Copy)]
pub struct Either<A, B>(pub A, pub B);

impl<A: ValueType, B: ValueType> ValueType for Either<A, B> {
    fn form(&self) -> Form {
        Form::AnyOf(vec![self.0.form(), self.1.form()])
    }
}

/// A value of a form that only this key has. The key's reader reads it.
#[derive(Clone, Copy)]
pub struct Custom(pub fn() -> Form);

impl ValueType for Custom {
    fn form(&self) -> Form {
        self.0()
    }
}
