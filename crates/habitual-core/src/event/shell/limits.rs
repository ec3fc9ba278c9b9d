//! The bounds that keep any line quick to read and within a 1 MB stack.

// Past these a line is unreadable.
pub const LINE_BYTES: usize = 4 << 20;
pub const COMMANDS: usize = 1_000;
/// Quotes and expansions inside each other.
pub const NESTING: usize = 32;
/// Compound commands, function calls, wrappers and inner shells inside each other.
pub const DEPTH: usize = 96;
/// Bytes copied, with [`STEP`] for each node, word and expansion: variables and loops can multiply a short line.
pub const WORK: usize = 48 << 20;
pub const STEP: usize = 128;

// The parser recurses on these, and slows down on long input.
pub const OUTLINE_BYTES: usize = 64 << 10;
pub const COMPOUNDS: usize = 128;
pub const OPERATORS: usize = 1_000;

// Past these a value is unknown and stays as written.
pub const VARIABLES: usize = 256;
pub const BRACE_WORDS: usize = 256;
pub const BRACE_BYTES: usize = 4_096;
pub const LOOP_PASSES: usize = 64;
