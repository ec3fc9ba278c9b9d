# shellcheck shell=sh
# What the scripts share: where things are, and how the binary is compiled, checked and staged.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
version=$(sed -n 's/.*"version": *"\([^"]*\)".*/\1/p' "$root/.claude-plugin/plugin.json")
case $(uname -s) in
  MINGW* | MSYS* | CYGWIN*) program=habitual.exe ;;
  *) program=habitual ;;
esac

# The background build keeps its state here, and removes the folder when it succeeds.
build_dir=$root/libexec/build

die() {
  printf 'habitual: %s\n' "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

has_sources() {
  [ -f "$root/Cargo.toml" ]
}

# An app started from the desktop does not get the PATH that rustup adds to the shell's profile.
find_cargo() {
  has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin:$HOME/.cargo/bin
  has cargo
}

# Whether FILE runs on this machine and is the version that the plugin expects.
is_current() {
  [ -f "$1" ] || return 1
  [ -x "$1" ] || chmod +x "$1" 2>/dev/null
  [ "$("$1" --version 2>/dev/null </dev/null)" = "habitual $version" ]
}

# Opens the launcher's fast path in the plugin folder DIR. The name keeps an old binary from serving a newer plugin.
mark_checked() {
  touch "$1/libexec/checked-$version" || return
  find "$1/libexec" -maxdepth 1 -name 'checked-*' ! -name "checked-$version" -exec rm -f {} +
}

# Builds the binary and prints its path, which depends on the user's cargo settings.
# It runs in the plugin's folder, so that no project's own toolchain file or cargo settings apply.
compile() (
  cd "$root" || exit
  report=$(cargo build --release --locked --package habitual --message-format json-render-diagnostics) || exit
  printf '%s\n' "$report" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' | sed 's|\\\\|/|g' | tail -n 1
)

# Fills the new folder DIR with the plugin: the binary, built first if the sources are here, and no sources.
stage() {
  if has_sources; then
    find_cargo || die "building needs Rust, and cargo was not found. Install it from https://rustup.rs and run this" \
      "again, or use an archive that scripts/package made on a machine like this one."
    echo "Building habitual $version. The first build takes a few minutes."
    binary=$(compile) || die "the build failed, and nothing was changed. Cargo's messages above say why."
  else
    binary=$root/libexec/$program
  fi
  is_current "$binary" || die "$binary does not run on this machine ($(uname -sm)) as version $version." \
    "Use an archive made for this system, or run scripts/install in a checkout of the sources."

  mkdir -p "$1/scripts" "$1/libexec"
  for part in .claude-plugin commands hooks skills docs schema README.md LICENSE; do
    if [ -e "$root/$part" ]; then cp -R "$root/$part" "$1/"; fi
  done
  for script in install launch lib.sh prepare; do
    cp "$root/scripts/$script" "$1/scripts/"
  done
  cp "$binary" "$1/libexec/$program"
  chmod +x "$1/scripts/install" "$1/scripts/launch" "$1/libexec/$program"
}

# Creates FILE with this process's id in it. Of many that try at once, one succeeds.
claim() {
  (set -C && echo $$ >"$1") 2>/dev/null
}

# Counts the background builds started so far into $attempts, and tells whether the last is still running.
# A dead build's claim stays, and the next build claims the next number: removing a stale lock would be a race.
is_building() {
  attempts=0
  while [ -e "$build_dir/attempt-$((attempts + 1))" ]; do attempts=$((attempts + 1)); done
  [ "$attempts" -gt 0 ] || return 1
  if read -r builder <"$build_dir/attempt-$attempts"; then
    # The id alone could be another program's after a restart.
    { cat "/proc/$builder/cmdline" || ps -ww -o args= -p "$builder"; } 2>/dev/null | grep -aq scripts/build
  else
    # Claimed but not yet written, which takes an instant unless the machine went down.
    [ -n "$(find "$build_dir/attempt-$attempts" -mmin -2)" ]
  fi
}
