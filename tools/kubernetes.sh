# Installs and compiles Kubernetes, for the scripts of this folder.
# shellcheck shell=bash
tools=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/control-plane

# full_version VERSION prints 1.37.2 for 1.37, and any full version as it is.
full_version() {
  if [[ $1 == *.*.* ]]; then
    echo "$1"
  elif ! grep "^$1\." "$tools/releases"; then
    echo "tools/releases has no version of $1" >&2
    return 1
  fi
}

# program VERSION NAME prints the path of a program, and installs it on first use.
program() {
  local version path
  version=$(full_version "$1")
  path=$cache/$version/bin/$2
  if [[ -x $path ]]; then
    :
  elif (($(cut -d. -f2 <<<"$version") <= 34)); then
    micromamba create -y -q -p "$cache/$version" -c conda-forge "kubernetes-server=$version" etcd >&2
  else
    # First, since micromamba wants a folder of its own making.
    [[ -x $cache/$version/bin/etcd ]] || micromamba create -y -q -p "$cache/$version" -c conda-forge etcd >&2
    [[ $2 == etcd ]] || compile "$version" "$path" "k8s.io/kubernetes/cmd/$2"
  fi
  echo "$path"
}

# compile FULL-VERSION OUTPUT SOURCE... builds a package or files against k8s.io/kubernetes.
compile() (
  echo "compiling $(basename "$2") for $1" >&2
  module=$(mktemp -d)
  trap 'rm -rf "$module"' EXIT
  cd "$module"
  printf 'module controlplane\ngo 1.26\n' >go.mod
  upstream=$(go list -m -f '{{.GoMod}}' "k8s.io/kubernetes@v$1")
  # Kubernetes' go.mod names its sibling modules at v0.0.0, so each needs a replace line.
  {
    echo "require k8s.io/kubernetes v$1"
    awk -v v="v0.${1#1.}" '$3 ~ /^\.\/staging/ {print "replace", $1, "=>", $1, v}' "$upstream"
  } >>go.mod
  stamp=-X=k8s.io/component-base/version
  go build -mod=mod -gcflags='all=-N -l -dwarf=false' -o "$2" \
    -ldflags="-s $stamp.gitVersion=v$1 $stamp.gitMajor=1 $stamp.gitMinor=$(cut -d. -f2 <<<"$1")" "${@:3}" >&2
)
