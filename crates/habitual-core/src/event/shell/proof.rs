//! Which commands are sure to have succeeded at a point of the line.

/// What holds on every way to one point.
#[derive(Debug, Clone, Default)]
pub struct Proof {
    /// Indices of commands, ascending.
    pub succeeded: Vec<usize>,
    /// There is no way here, as after `exit`.
    pub unreachable: bool,
}

impl Proof {
    pub fn never() -> Self {
        Self { succeeded: Vec::new(), unreachable: true }
    }

    /// What holds when either way may have been taken.
    pub fn or(&self, other: &Self) -> Self {
        match (self.unreachable, other.unreachable) {
            (true, false) => other.clone(),
            (false, true) => self.clone(),
            (unreachable, _) => {
                let (mut both, mut theirs) = (self.succeeded.clone(), other.succeeded.iter().peekable());
                both.retain(|index| {
                    while theirs.next_if(|their| *their < index).is_some() {}
                    theirs.peek() == Some(&index)
                });
                Self { succeeded: both, unreachable }
            }
        }
    }

    pub fn and(mut self, commands: &[usize]) -> Self {
        self.succeeded.extend(commands);
        self.succeeded.sort();
        self.succeeded.dedup();
        self
    }
}

/// What holds after something ran, by its exit status.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub ok: Proof,
    pub failed: Proof,
}

impl Outcome {
    pub fn never() -> Self {
        Self { ok: Proof::never(), failed: Proof::never() }
    }

    /// The status says nothing.
    pub fn unknown(proof: &Proof) -> Self {
        Self { ok: proof.clone(), failed: proof.clone() }
    }

    pub fn success(ok: Proof) -> Self {
        Self { ok, failed: Proof::never() }
    }

    pub fn failure(failed: Proof) -> Self {
        Self { ok: Proof::never(), failed }
    }

    /// What holds whatever the status.
    pub fn either(&self) -> Proof {
        self.ok.or(&self.failed)
    }

    pub fn or(&self, other: &Self) -> Self {
        Self { ok: self.ok.or(&other.ok), failed: self.failed.or(&other.failed) }
    }
}
