//! What a prompt says about lasting preferences.
