//! One key: its name, the type of its value, its default and its sentence for the manual.

use super::{
    Form,
    value_types::{Show, ValueType},
};

/// A key whose value has the type `T`. If it has a constant default, `D` is the type of that.
#[derive(Clone, Copy)]
pub struct Key<T, D = NoDefault> {
    pub value_type: T,
    pub default: D,
    pub about: About,
    show_default: fn(&T, D) -> Option<String>,
}

#[derive(Clone, Copy)]
pub struct NoDefault;

/// The parts of a key that do not depend on its type.
#[derive(Clone, Copy)]
pub struct About {
    pub name: &'static str,
    /// One sentence of Markdown, without its full stop.
    pub meaning: &'static str,
    /// Set if the key is required.
    pub help_if_missing: Option<&'static str>,
    pub group: Option<Group>,
    pub default_is_in_schema: bool,
    default_text: Option<&'static str>,
    pub location: Location,
    schema_form: Option<fn() -> Form>,
}

/// Keys of one table that exclude each other.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// How many: of props in a layer, and of patches or stands in their tables.
    Amount,
    Grouping,
    Sizing,
    Shape,
    /// Which way props face.
    Aim,
    /// What a field is worked out from.
    Source,
}

/// Where a user who typed a key in the wrong table is told to put it.
#[derive(Clone, Copy)]
pub enum Location {
    OfItsTable,
    Own(&'static str),
    Unsaid,
}

/// A key without its Rust type, so that the keys of a table can be listed together.
pub struct Declaration {
    pub about: About,
    pub form: Form,
    /// Markdown.
    pub default: Option<String>,
}

/// Declares a key that may be left out.
pub const fn key<T>(name: &'static str, value_type: T, meaning: &'static str) -> Key<T> {
    let about = About {
        name,
        meaning,
        help_if_missing: None,
        group: None,
        default_is_in_schema: true,
        default_text: None,
        location: Location::OfItsTable,
        schema_form: None,
    };
    Key { value_type, default: NoDefault, about, show_default: |_, _| None }
}

impl<T: ValueType> Key<T> {
    pub const fn default<D: Into<T::Output>>(self, default: D) -> Key<T, D>
    where
        T: Show,
    {
        let show_default = |value_type: &T, default: D| Some(value_type.show(default.into()));
        Key { value_type: self.value_type, default, about: self.about, show_default }
    }

    /// A default of a type that cannot show its own values.
    pub const fn default_shown_as<D: Copy>(self, default: D, text: &'static str) -> Key<T, D> {
        Key { value_type: self.value_type, default, about: self.about, show_default: |_, _| None }.default_text(text)
    }

    pub const fn required(mut self, help_if_missing: &'static str) -> Self {
        self.about.help_if_missing = Some(help_if_missing);
        self
    }

    /// What the manual says in place of a default, for a key that is required only at times.
    pub const fn required_text(self, text: &'static str) -> Self {
        self.default_text(text).default_not_in_schema()
    }
}

impl<T: ValueType, D: Copy> Key<T, D> {
    pub const fn name(&self) -> &'static str {
        self.about.name
    }

    /// The same key with another sentence, for a second table.
    pub const fn meaning(mut self, meaning: &'static str) -> Self {
        self.about.meaning = meaning;
        self
    }

    /// The default in words, if the reader works it out. `{}` stands for the constant default.
    pub const fn default_text(mut self, text: &'static str) -> Self {
        self.about.default_text = Some(text);
        self
    }

    pub const fn default_not_in_schema(mut self) -> Self {
        self.about.default_is_in_schema = false;
        self
    }

    pub const fn one_of(mut self, group: Group) -> Self {
        self.about.group = Some(group);
        self
    }

    /// Where the key goes, if its table's location does not say.
    pub const fn location(mut self, location: &'static str) -> Self {
        self.about.location = Location::Own(location);
        self
    }

    /// For a name that so many tables use that a misplaced one was probably not meant for this table.
    pub const fn no_location(mut self) -> Self {
        self.about.location = Location::Unsaid;
        self
    }

    /// For a key whose schema allows more than its type does.
    pub const fn schema_form(mut self, form: fn() -> Form) -> Self {
        self.about.schema_form = Some(form);
        self
    }

    pub fn declaration(self) -> Declaration {
        let shown = (self.show_default)(&self.value_type, self.default);
        let in_words = self.about.default_text.map(|text| text.replace("{}", shown.as_deref().unwrap_or_default()));
        let form = self.about.schema_form.map_or_else(|| self.value_type.form(), |form| form());
        Declaration { about: self.about, form, default: in_words.or(shown) }
    }
}
