//! The macros that declare jobs and their fields.

/// Makes a struct a `JobField`, given every one of its fields. After `=>` is how `--explain` words a change to one:
/// a `Wording`, or a function. Without that, it gives the field's own name.
#[macro_export]
macro_rules! job_fields {
    ($type:ty { $($field:ident $(=> $wording:expr)?),* $(,)? }) => {
        impl $crate::job::JobField for $type {
            fn list_inputs(&self, found: &mut Vec<strew_runner::Digest>) {
                let Self { $($field),* } = self;
                $($crate::job::JobField::list_inputs($field, found);)*
            }

            #[inline(never)]
            fn compare(&self, old: &Self, _: $crate::job::Wording, explanation: &mut $crate::job::Explanation) {
                explanation.of_fields(&mut [$((stringify!($field), &|explanation| {
                    let wording = $crate::job_fields!(@wording $field $($wording)?);
                    $crate::job::Compare::compare(&wording, &self.$field, &old.$field, explanation)
                })),*]);
            }
        }
    };
    (@wording $field:ident) => { $crate::job::Wording::Field(stringify!($field)) };
    (@wording $field:ident $wording:expr) => { $wording };
}

/// Declares a struct that jobs can have among their fields. The fields are written as for [`job_fields!`], with types.
#[macro_export]
macro_rules! job_struct {
    ($(#[$doc:meta])* $type:ident { $($field:ident: $kind:ty $(=> $wording:expr)?),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct $type {
            $(pub $field: $kind),*
        }

        $crate::job_fields!($type { $($field $(=> $wording)?),* });
    };
}

/// Declares jobs, and `KINDS`, which lists them. Each has a name, fields, an output and the call that makes it.
///
/// `transient` after the output sets [`strew_runner::Job::IS_TRANSIENT`].
#[macro_export]
macro_rules! jobs {
    (@transient) => { true };
    ($(
        $(#[$doc:meta])*
        $name:literal: $job:ident { $($field:ident: $kind:ty $(=> $wording:expr)?),* $(,)? } -> $output:ty, $($mark:ident,)?
        |$inputs:ident| $body:expr;
    )*) => {
        pub static KINDS: &[$crate::job::JobKind] = &[$($crate::job::JobKind::of::<$job>()),*];

        $(
            $crate::job_struct!($(#[$doc])* $job { $($field: $kind $(=> $wording)?),* });

            impl strew_runner::Job for $job {
                const NAME: &'static str = $name;
                $(const IS_TRANSIENT: bool = $crate::jobs!(@$mark);)?
                type Output = $output;

                fn inputs(&self) -> Vec<strew_runner::Digest> {
                    $crate::job::inputs_of(self)
                }

                #[inline(never)]
                fn run(&self, $inputs: &strew_runner::Inputs) -> std::result::Result<$output, strew_runner::Error> {
                    let Self { $($field),* } = self;
                    Ok($body)
                }
            }
        )*
    };
}
