#!/usr/bin/env bash
# Pushes the contents of a packed tarball to the tag built-v<version>, from which npm installs with no toolchain.
#
#   push-built-tag.sh TARBALL REMOTE
#
# Run it in a repository: the commit is stored there, and no branch or file of it changes.
set -euo pipefail

tarball=${1:?name the tarball} remote=${2:?name the remote}
directory=$(mktemp -d)
trap 'rm -r "$directory"' EXIT

tar --extract --gzip --file "$tarball" --directory "$directory"
# npm builds a git dependency that has a `prepare` or `build` script.
(cd "$directory/package" && npm pkg delete scripts devDependencies)
version=$(node --print 'require(process.argv[1]).version' "$directory/package/package.json")

export GIT_INDEX_FILE=$directory/index
git --git-dir "$(git rev-parse --absolute-git-dir)" -C "$directory/package" --work-tree . add --all --force
commit=$(git commit-tree -m "Build version $version" "$(git write-tree)")
git push --quiet "$remote" "$commit:refs/tags/built-v$version"
