# shellcheck shell=bash
# An apt with its own source list and state, on the machine's own Debian mirror. It needs no root
# and changes nothing outside its folder.

# private_apt_init FOLDER deb|deb-src SUITE
private_apt_init() {
  local folder=$1 kind=$2 suite=$3 mirror
  # shellcheck disable=SC2016 # apt expands $(REPO_URI) itself
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 -E '/debian/?$') || {
    echo "No Debian mirror in this machine's apt sources: install Kokkos and set Kokkos_ROOT." >&2
    return 1
  }
  mkdir -p "$folder/lists/partial" "$folder/cache/archives/partial" "$folder/none"
  echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$folder/sources.list"
  private_apt_options=(
    -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o "Dir::Etc::SourceParts=$folder/none"
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache"
    -o "APT::Sandbox::User=$(id -un)" -o APT::Update::Error-Mode=any
  )
  private_apt update
}

private_apt() { apt-get "${private_apt_options[@]}" "$@"; }
