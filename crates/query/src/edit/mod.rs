//! Changes to the user's own files. Each is tried first, and written only if it holds.

mod editor;
mod heading;
mod layer;
mod prop;
mod rewrite;

pub use editor::{Editor, HandEdit, Undoable};
pub(crate) use heading::can_turn;
pub use layer::layer_numbers;
pub use prop::{Change, Edited};

use prop::LineChange;
use strew_build::{Failure, Progress, Project};

/// `strew edit`: changes the edit of one prop. One that would not hold, or would undo another, is refused.
pub fn edit(project: &Project, id: &str, change: &Change, progress: &dyn Progress) -> Result<Edited, Failure> {
    let change = LineChange::Typed(change.clone());
    let proposed = prop::propose(project, id, &change, progress)?;
    proposed.rewrite.apply()?;
    Ok(Edited { id: proposed.id, file: proposed.rewrite.file, line: proposed.line })
}
