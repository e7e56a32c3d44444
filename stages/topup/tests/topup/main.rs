//! The top-up stage, through its public functions.

mod count;
mod cover;
mod seams;
mod shortfall;
mod spacing;
mod survey;
